"""Whose each file of a download is, by the way that course sites name them."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from .download import FOLDER_MARK, HandedFile

FEEDBACK_FILE = "feedback.html"

# Sam Hill_481222_assignsubmission_file, as a folder or with a file's name after it.
_MOODLE = re.compile(
    r"(?P<prefix>(?P<name>.+?)_(?P<id>\d+)_assignsubmission_(?P<plugin>[a-z0-9]+))(_(?P<file>.*))?"
)
# hillsam_LATE_3110_90020_brain.py, anon_AB12c_90020_brain.py, or hillsam_3110_text.html.
_CANVAS = re.compile(
    r"(?P<prefix>"
    r"((LATE_)?anon_(LATE_)?(?P<anonymous_id>[A-Za-z0-9]{5})|(?P<name>.+?)_(LATE_)?(?P<id>\d+))"
    r"(_(?P<file_id>\d+)|(?=_(text|link)\.html$))"
    r")_(?P<file>.+)"
)


class PupilsFile(NamedTuple):
    handed: HandedFile
    parts: tuple[str, ...]  # its path as the pupil had it
    feedback_path: str = ""  # where the course site wants the feedback on it
    upload: int = 0  # a later upload has a greater number
    is_pasted: bool = False  # it is text that was pasted into the site, as HTML


@dataclass
class Work:
    """All that one pupil has handed in."""

    name: str
    id: str = ""  # the course site's
    is_loose: bool = False  # its files lie at the top of the download, among other people's
    files: list[PupilsFile] = field(default_factory=list)


def without_outer_folder(files: list[HandedFile]) -> tuple[str | None, list[HandedFile]]:
    """If everything is in one folder, return its name and the files as they lie inside it."""
    visible = [file for file in _with_moodle_on_top(files) if not file.parts[0].startswith(".")]
    tops = {file.parts[0] for file in visible}
    if len(tops) != 1 or any(len(file.parts) == 1 for file in visible):
        return None, visible
    (outer,) = tops
    inside = [file._replace(parts=file.parts[1:]) for file in visible]
    inside = [file for file in inside if file.parts[0] != FOLDER_MARK and file.parts[0][0] != "."]
    if _MOODLE.fullmatch(outer) or not inside:
        return None, visible
    return outer, inside


def _with_moodle_on_top(files: list[HandedFile]) -> list[HandedFile]:
    """Take away the folders around Moodle's names, which cannot be mistaken at any depth."""
    lifted = []
    marks_of_wrappers: set[tuple[str, ...]] = set()
    for file in files:
        depths = (depth for depth, part in enumerate(file.parts) if _MOODLE.fullmatch(part))
        depth = next(depths, 0)
        lifted.append(file._replace(parts=file.parts[depth:]))
        marks_of_wrappers.update((*file.parts[: n + 1], FOLDER_MARK) for n in range(depth))
    return [file for file in lifted if file.parts not in marks_of_wrappers]


def one_pupils(name: str, files: Iterable[HandedFile]) -> Work:
    return Work(name, files=[PupilsFile(file, file.parts) for file in files])


def sort_by_pupil(files: Iterable[HandedFile]) -> list[Work]:
    works: dict[tuple[str, str], Work] = {}
    for file in files:
        key, work, pupils_file = _identify(file)
        works.setdefault(key, work).files.append(pupils_file)
    return sorted(works.values(), key=lambda work: (work.name.casefold(), work.id))


def _identify(file: HandedFile) -> tuple[tuple[str, str], Work, PupilsFile]:
    """Return what tells a file's pupil from the others, that pupil, and the file as theirs."""
    top = file.parts[0]
    inside = file.parts[1:]
    if moodle := _MOODLE.fullmatch(top):
        is_pasted = moodle["plugin"] == "onlinetext" and file.parts[-1].endswith("onlinetext.html")
        feedback = f"{top}/{FEEDBACK_FILE}" if inside else f"{moodle['prefix']}_{FEEDBACK_FILE}"
        parts = (moodle["file"], *inside) if moodle["file"] else inside or (top,)
        own = PupilsFile(file, parts, feedback, is_pasted=is_pasted)
        return ("Moodle", moodle["id"]), Work(moodle["name"], moodle["id"]), own
    if not inside and (canvas := _CANVAS.fullmatch(top)):
        id = canvas["id"] or canvas["anonymous_id"]
        own = PupilsFile(
            handed=file,
            parts=(canvas["file"],),
            feedback_path=f"{canvas['prefix']}_{FEEDBACK_FILE}",
            upload=int((canvas["file_id"] or "0")[:18]),
            is_pasted=not canvas["file_id"] and canvas["file"] == "text.html",
        )
        name = canvas["name"] or f"anon_{id}"
        # With the name, since ana_2026_09_brain.py and bo_2026_09_brain.py only look like Canvas's.
        return ("Canvas", f"{name}_{id}"), Work(name, id), own
    if inside:
        return ("folder", top), Work(top), PupilsFile(file, inside)
    stem = re.sub(r"(?i)(\.py)?\.[^. ]*$", "", top)
    return ("file", stem), Work(stem, is_loose=True), PupilsFile(file, (top,))
