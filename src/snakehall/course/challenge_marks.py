"""A mark for the challenges that a pupil passed before her deadline."""

from collections.abc import Collection

from ..tournament.report.feedback import Block, Heading, Items, Paragraph
from ..tournament.report.html_page import as_html
from ..tournament.report.of_pupil import Row
from .challenges import challenges


def write_up_challenges(
    name: str, has_begun: bool, passed: Collection[str], unchecked: int, for_full_marks: int
) -> tuple[Row, bytes]:
    """Return her row and her page. As in the duels, someone who never began has no mark."""
    mark = round(100 * min(len(passed) / for_full_marks, 1.0), 1) if has_begun else None
    problem = f"The server did not check {unchecked} of these passes." if unchecked else ""
    row: Row = {"name": name, "id": "", "mark": mark, "problem": problem, "challenges": len(passed)}

    left = [each for each in challenges().values() if each.id not in passed]
    blocks: list[Block] = [
        Paragraph(
            f"Challenges that you passed in time: {len(passed)}. "
            f"For full marks, you needed {for_full_marks}."
        ),
        Items([each.title for each in challenges().values() if each.id in passed]),
        Heading(2, "Your next step"),
        Paragraph(f"Try “{left[0].title}”. {left[0].goal}" if left else "Win the contest!"),
    ]
    return row, as_html(blocks, name=name, mark=mark, file="", records=[]).encode()
