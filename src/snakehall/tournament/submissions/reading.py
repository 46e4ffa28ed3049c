"""From a download to a submission for each pupil."""

import os
import posixpath
import re
import tempfile
import zipfile
from collections.abc import Collection, Container
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

from ...mistakes import MistakeError
from ...players.languages import COMMON_STEMS, language_of
from ...players.outlines import outline, read_source
from ...players.python_file import PythonFile
from ...programs.sources import ProgramSource, find_starter
from ...wording.numbering import number_repeats
from ...wording.quoting import printable
from . import download
from .choosing import Verdict, choose
from .download import HandedFile
from .forms import read_name
from .layouts import Work, one_pupils, read_names, sort_by_pupil, without_outer_folder
from .submission import Submission
from .unpacking import MOST_BYTES, TooMuchError, Unpacked, declared_size, holds_other_files, unpack

MOST_PUPILS = 5000
MOST_TOTAL_BYTES = 4_000_000_000
_DATA_ENDINGS = (".txt", ".json", ".csv", ".pickle", ".pkl", ".dat", ".npy")
_STARTER = "It is a starter, which is a program and cannot run in the sandbox."
_STARTER_ADVICE = "It is played only with --trust."


def read_class(
    path: Path,
    workspace: Path,
    used: Collection[str] = (),
    left_out: Container[Path] = (),
    only_pupil: str = "",
) -> list[Submission]:
    """Find the pupils in a zip, a folder or one file. Their brains are copied into `workspace`.

    `used` are files that the teacher has chosen. `left_out` are folders of the teacher's own.
    With `only_pupil`, all of it is the work of one pupil of that name.
    """
    if path.suffix.lower() == ".py" and path.is_file():
        names_nobody = path.stem in COMMON_STEMS and path.parent.name.strip(".")
        name = only_pupil or (path.parent.name if names_nobody else path.stem)
        return [Submission(name, PythonFile(name, path), path.name)]
    with ExitStack() as stack:
        try:
            files = _list_files(path, left_out, stack)
            chosen = {_find_used(each, path, files) for each in used}
            if only_pupil:
                submissions = _read_works([one_pupils(only_pupil, files)], workspace, chosen)
            else:
                submissions = _read_files(path, files, workspace, chosen)
        except OSError as error:
            raise MistakeError(f"{printable(str(path))}: {error.strerror}.") from None
        except MistakeError as error:
            raise MistakeError(f"{printable(str(path))}: {error}.") from None
    _check_all_were_used(chosen, submissions)
    return submissions


def _list_files(path: Path, left_out: Container[Path], stack: ExitStack) -> list[HandedFile]:
    if path.is_dir():
        return download.list_folder(path, left_out)
    if path.suffix.lower() != ".zip":
        return [download.one_file(path)]
    try:
        return download.list_zip(stack.enter_context(zipfile.ZipFile(path)))
    except (zipfile.BadZipFile, ValueError, NotImplementedError):
        raise MistakeError("it is not a whole zip. Download it again") from None


def _find_used(typed: str, path: Path, files: list[HandedFile]) -> str:
    """Return a `--use` as the download names it. The download's own path may be typed before it."""
    text = typed.replace("\\", "/").removeprefix("./")
    is_in_download = any(download.lies_in(text, file.path) for file in files)
    return text if is_in_download else text.removeprefix(f"{path.as_posix()}/")


def _check_all_were_used(chosen: set[str], submissions: list[Submission]) -> None:
    for path in sorted(chosen):
        if not any(download.lies_in(each.file, path) for each in submissions):
            raise MistakeError(
                f"--use {printable(path)} is no pupil's brain. "
                "--dry-run shows the paths as they must be written."
            )


def _read_files(
    path: Path, files: list[HandedFile], workspace: Path, used: Collection[str]
) -> list[Submission]:
    outer, inside = without_outer_folder(files)
    submissions = _read_works(sort_by_pupil(inside), workspace, used)
    top_names = [file.parts[0] for file in inside if len(file.parts) == 1]
    mains = [each for each in submissions if each.work and _could_be_the_main_file(each, top_names)]
    rivals = [each for each in submissions if each not in mains and (each.work or each.id)]
    is_a_project = mains or language_of(top_names) or "brain.py" in top_names
    if is_a_project and not rivals:
        # It is not a class, but one person's brain with its modules and data.
        name = outer or (path.resolve().name if path.is_dir() else path.stem)
        submissions = _read_works([one_pupils(name, inside)], workspace, used)
    else:
        has_data = any(read_name(name).ending.lower() in _DATA_ENDINGS for name in top_names)
        if len(rivals) == 1 and has_data and rivals[0].own_name in top_names:
            mains += rivals
        advice = f"If all of this is one pupil's, write NAME={path} in place of {path}."
        submissions = [
            _as_one_file(each, advice) if each in mains else each for each in submissions
        ]

    real_names = read_names(files)
    return [replace(each, name=real_names.get(each.name, each.name)) for each in submissions]


def _could_be_the_main_file(submission: Submission, top_names: list[str]) -> bool:
    """Tell whether a loose file has a name that half of a class would give theirs."""
    return submission.name in COMMON_STEMS and submission.own_name in top_names


def _as_one_file(submission: Submission, advice: str) -> Submission:
    problem = "It was taken for one file among other pupils' work, so it has no data files."
    return replace(
        submission,
        problem=f"{problem} {submission.problem}".strip(),
        advice=f"{advice} {submission.advice}".strip(),
    )


def _read_works(works: list[Work], workspace: Path, used: Collection[str]) -> list[Submission]:
    """Copy each pupil's work to where it lay in the download, so that neighbours stay so."""
    _check_size(works)
    root = Path(tempfile.mkdtemp(dir=workspace))
    stems = number_repeats(map(_as_file_name, works), key=str.casefold)
    folders = []
    unpacked = []
    for work, stem in zip(works, stems, strict=True):
        folders.append(None if _is_one_file(work) else root / stem)
        unpacked.append(_unpack(work, folders[-1] or root, None if folders[-1] else stem, used))
        _check_total(sum(each.size for each in unpacked))

    paths = [file.path for each in unpacked for file in each.python]
    claims = dict(zip(paths, outline(map(read_source, paths)), strict=True))
    verdicts = [choose(files, claims, used) for files in unpacked]
    if sum(bool(each.brain or each.rivals) for each in verdicts) == 1:
        verdicts = list(map(_perhaps_a_class, verdicts))
    return list(map(_submission, works, folders, verdicts))


def _perhaps_a_class(verdict: Verdict) -> Verdict:
    """Where only one pupil was found, several brains of hers may be a class in a strange layout."""
    paths = [file.origin.handed.path.lstrip("/") for file in verdict.rivals]
    around = posixpath.commonpath(paths) if paths else ""
    if not around:
        return verdict
    advice = (
        f"If {around} holds several pupils' work, mark that folder itself, once it is unzipped."
    )
    return verdict._replace(advice=f"{verdict.advice} {advice}")


def _submission(work: Work, folder: Path | None, verdict: Verdict) -> Submission:
    chosen, problem, advice, _ = verdict
    feedback_path = work.files[0].feedback_path if work.files else ""
    pupil = Submission(work.name, None, "", problem, advice, work.id, feedback_path)
    if chosen:
        brain = PythonFile(work.name, chosen.path, folder, among_others=folder is None)
        file = chosen.origin
        return replace(
            pupil,
            work=brain,
            file=file.handed.path,
            feedback_path=file.feedback_path,
            own_name=file.parts[-1],
        )
    if folder and (starter := _find_starter_within(folder)):
        return replace(
            pupil,
            work=replace(starter, name=work.name),
            file=_as_handed_in(starter, work),
            problem=_STARTER,
            advice=_STARTER_ADVICE,
        )
    return pupil


def _find_starter_within(folder: Path) -> ProgramSource | None:
    """Return the starter that lies nearest to the top of a pupil's folder, if there is one."""
    folders = [Path(each) for each, _, _ in os.walk(folder)]
    folders.sort(key=lambda each: (len(each.parts), each))
    return next(filter(None, map(find_starter, folders)), None)


def _as_handed_in(starter: ProgramSource, work: Work) -> str:
    """Return the download's name for a starter's main file, or else for the zip that holds it."""
    named = [file for file in work.files if starter.path.parts[-len(file.parts) :] == file.parts]
    zips = [file for file in work.files if file.parts[-1].lower().endswith(".zip")]
    return (named or zips or work.files)[0].handed.path


def _check_size(works: list[Work]) -> None:
    if len(works) > MOST_PUPILS:
        raise MistakeError(f"it has {len(works):,} pupils, and the limit is {MOST_PUPILS:,}")
    sizes = [declared_size(work.files) for work in works]
    _check_total(sum(size for size in sizes if size <= MOST_BYTES))


def _check_total(size: int) -> None:
    if size > MOST_TOTAL_BYTES:
        raise MistakeError(f"it unpacks to over {MOST_TOTAL_BYTES // 10**9} GB")


def _as_file_name(work: Work) -> str:
    """Name a pupil's copy. One from a course site gets a name that no classmate can import."""
    name = re.sub(r"[^\w -]", "_", work.name)[:60].strip() or "_"
    return f"{name}-work" if work.id else name


def _is_one_file(work: Work) -> bool:
    """Tell whether a pupil's work lies among the others', with at most one file of Python."""
    names = [read_name(file.parts[-1]) for file in work.files]
    if not work.is_loose or sum(name.is_python for name in names) > 1:
        return False
    return not any(map(holds_other_files, work.files))


def _unpack(work: Work, folder: Path, loose_stem: str | None, used: Collection[str]) -> Unpacked:
    try:
        return unpack(work.files, folder, loose_stem, used)
    except TooMuchError as error:
        return Unpacked(notes=[f"{error} That is more than one pupil's work may be."])
