"""A teacher's own table of her class: who is in it, and writing marks into it.

It is a list of names, Moodle's grading worksheet, Canvas's gradebook export, or any other table.
Headings may be in any language, so columns are found by what is in them.
"""
