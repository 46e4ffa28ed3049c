"""`--report DIR`: a table of marks, and a page of feedback for each pupil.

`feedback` says what a page tells, as blocks. A tournament writes those as `markdown`, and `mark`
as an `html_page`. Both put their files in a `folder`, which overwrites only its own.

A marking report lasts from one run to the next. Its `ledger` stores it, its `mark_book` decides
what a run may change, and `of_class` writes the files.
"""
