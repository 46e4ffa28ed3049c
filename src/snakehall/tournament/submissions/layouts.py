"""Whose each file of a download is, by the way that course sites name them."""

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

import msgspec

from ...clutter import NAMES_FILE
from .download import DAMAGED, FOLDER_MARK, HandedFile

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
# Homework_3_shill_attempt_2026-03-02-10-15-00_brain.py, or its receipt, which ends in -00.txt. The
# word "attempt" is in the site's language.
_BLACKBOARD = re.compile(
    r"(?P<prefix>.+_(?P<user>[^_]+))_[^\W\d_]+_(?P<time>\d{4}(-\d\d){5})(_(?P<file>.+)|\.txt)"
)
_USER_IN_A_RECEIPT = re.compile(rb"\(([^()\n]+)\)\s*$", re.MULTILINE)
_RECEIPTS_FIRST_BYTES = 500
_MOST_NAMES_BYTES = 10_000_000


class PupilsFile(NamedTuple):
    handed: HandedFile
    parts: tuple[str, ...]  # its path as the pupil had it
    feedback_path: str = ""  # where the course site wants the feedback on it
    upload: int = 0  # a later upload has a greater number
    attempt: int = 0  # so has a later attempt, where the site keeps them apart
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


def read_names(files: list[HandedFile]) -> dict[str, str]:
    """Return each pupil's name by her folder's, where a server's zip has said that they differ."""
    for file in files:
        if file.parts[-1] == NAMES_FILE and len(file.parts) <= 2 and not file.refusal:
            is_on_top = all(each.parts[0] == file.parts[0] or each.is_hidden for each in files)
            if len(file.parts) == 1 or is_on_top:
                with suppress(*DAMAGED), file.open() as text:
                    return msgspec.json.decode(text.read(_MOST_NAMES_BYTES), type=dict[str, str])
    return {}


def one_pupils(name: str, files: Iterable[HandedFile]) -> Work:
    return Work(name, files=[PupilsFile(file, file.parts) for file in files])


def sort_by_pupil(files: Iterable[HandedFile]) -> list[Work]:
    works: dict[tuple[str, str], Work] = {}
    for file in files:
        key, work, pupils_file = _identify(file)
        known = works.setdefault(key, work)
        known.files.append(pupils_file)
        if len(work.name) > len(known.name):  # only a receipt has a user name with _ in it whole
            known.name = work.name
            known.id = work.id
    return sorted(works.values(), key=lambda work: (work.name.casefold(), work.id))


def _identify(file: HandedFile) -> tuple[tuple[str, str], Work, PupilsFile]:
    """Return what tells a file's pupil from the others, that pupil, and the file as theirs."""
    top = file.parts[0]
    inside = file.parts[1:]
    if moodle := _MOODLE.fullmatch(top):
        is_pasted = moodle["plugin"] == "onlinetext" and file.parts[-1].endswith(".html")
        feedback = f"{top}/{FEEDBACK_FILE}" if inside else f"{moodle['prefix']}_{FEEDBACK_FILE}"
        parts = (moodle["file"], *inside) if moodle["file"] else inside or (top,)
        own = PupilsFile(file, parts, feedback, is_pasted=is_pasted)
        return ("Moodle", moodle["id"]), Work(moodle["name"], moodle["id"]), own
    if not inside and (blackboard := _BLACKBOARD.fullmatch(top)):
        user = blackboard["user"] if blackboard["file"] else _read_receipt(file, blackboard)
        upload = int(blackboard["time"].replace("-", ""))
        own = PupilsFile(file, (blackboard["file"] or FOLDER_MARK,), upload=upload, attempt=upload)
        return ("Blackboard", blackboard["prefix"]), Work(user, user), own
    if not inside and (canvas := _CANVAS.fullmatch(top)):
        id = canvas["id"] or canvas["anonymous_id"]
        own = PupilsFile(
            handed=file,
            parts=(canvas["file"],),
            feedback_path=f"{canvas['prefix']}_feedback{_ending_on_canvas(canvas['file'])}",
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


def _ending_on_canvas(file_name: str) -> str:
    """Feedback comes under the name of her own file, so it must be of the same kind."""
    found = re.search(r"(?i)\.(py|txt|ipynb|zip)$", file_name)
    return found[0].lower() if found else ".html"


def _read_receipt(receipt: HandedFile, name: re.Match[str]) -> str:
    """Return the user name in a Blackboard receipt, which begins "Name: Sam Hill (shill)"."""
    with suppress(*DAMAGED):
        if not receipt.refusal:
            with receipt.open() as text:
                found = _USER_IN_A_RECEIPT.search(text.read(_RECEIPTS_FIRST_BYTES))
            if found and name["prefix"].endswith(f"_{found[1].decode()}"):
                return found[1].decode()
    return name["user"]
