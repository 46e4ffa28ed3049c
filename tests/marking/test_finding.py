"""Who is found in a download, and which of their files is the brain."""

import stat
import unicodedata
import zipfile
from pathlib import Path

import pytest

from snakehall.mistakes import MistakeError
from snakehall.starters import STARTERS
from snakehall.tournament.entrants import gather, read_pupils
from snakehall.tournament.submissions import reading, unpacking
from snakehall.tournament.submissions.notebooks import read_notebook
from snakehall.tournament.submissions.reading import read_class
from tests.marking.downloads import LAYOUTS, moodle, notebook, zipped
from tests.processes import run_forked
from tests.submissions import GREEDY, contents, hand_in

OLD = "def move(game):\n    return 'old'\n"
# What each pupil hands in, the end of the path that is marked, and words of the problem.
CLASS = {
    "tidy": ({"brain.py": GREEDY}, "brain.py", ""),
    "Zoë": ({"snake.PY": GREEDY, "essay.pdf": "%PDF"}, "snake.PY", ""),
    "helped": ({"bot.py": GREEDY + "import paths", "paths.py": ""}, "bot.py", ""),
    "notepad": ({"brain.py.txt": GREEDY}, "brain.py.txt", ""),
    "jupyter": ({"Bot.ipynb": notebook("%matplotlib inline\n!ls", GREEDY)}, "Bot.ipynb", ""),
    "tester": ({"bot.py": GREEDY, "test_bot.py": "from bot import move"}, "bot.py", ""),
    "copier": (
        {"brain.py": OLD, "brain (2).py": OLD, "brain (10).py": GREEDY},
        "(10).py",
        "brain (2).py",
    ),
    "resubmits": ({"brain-1.py": OLD, "brain-2.py": GREEDY}, "brain-2.py", "brain-1.py"),
    "scratches": (
        {"a.zip": zipped({"scratch.py": "move = 'up'", "src/snake.py": GREEDY})},
        "src/snake.py",
        "",
    ),
    "guesses": (
        {"a.zip": zipped({"try.py": "move = input()", "bad.py": "(", "src/snake.py": GREEDY})},
        "src/snake.py",
        "try.py",
    ),
    "writes": ({"Bot.ipynb": notebook(f"%%writefile brain.py\n{GREEDY}")}, "Bot.ipynb", ""),
    "times": ({"Bot.ipynb": notebook(f"%%time\n{GREEDY}")}, "Bot.ipynb", ""),
    "serves": ({"server.py": "import flask\ndef handle_move(): pass"}, "", "by its URL"),
    "rezips": (
        {"bot.zip": zipped({"a.py": OLD}), "bot-1.zip": zipped({"b.py": GREEDY})},
        "bot-1.zip/b.py",
        "bot.zip",
    ),
    "mac": (
        {
            "work.zip": zipped(
                {
                    "work/brain.py": GREEDY,
                    "work/.hidden.py": OLD,
                    "work/env/pyvenv.cfg": "",
                    "work/env/lib/brain.py": OLD,
                    "__MACOSX/work/._brain.py": "\0",
                }
            )
        },
        "work.zip/work/brain.py",
        "",
    ),
    "shallow": (
        {"a.zip": zipped({"bot.py": GREEDY, "old/brain.py": OLD})},
        "a.zip/bot.py",
        "old/brain.py",
    ),
    "backs up": ({"main.py": GREEDY, "main_backup.py": OLD}, "main.py", "main_backup.py"),
    "versions": ({"brain.py": GREEDY, "brain_v2.py": OLD}, "brain.py", "brain_v2.py"),
    "imports": ({"brain.py": GREEDY + "import basic", "basic.py": OLD}, "brain.py", ""),
    "twice": ({"brain.py": GREEDY, "brain.ipynb": notebook(OLD)}, "brain.py", "brain.ipynb"),
    "torn": ({"a.zip": zipped({"old/brain.py": OLD, "src/brain.py": GREEDY})}, "", "--use"),
    "word": ({"brain.docx": "PK"}, "", "no Python file, only brain.docx"),
    "nomove": ({"brain.py": "def think(game): pass"}, "", "def move(game)"),
    "cutshort": ({"work.zip": zipped({"brain.py": GREEDY})[:-30]}, "", "not a whole zip"),
    "badbook": ({"brain.ipynb": "{"}, "", "brain.ipynb is damaged"),
}


@pytest.fixture
def read(tmp_path):
    def read(files, as_zip=True, used=()):
        hand_in(tmp_path, {"in/class.zip": zipped(files)} if as_zip else {})
        hand_in(tmp_path / "in/class", {} if as_zip else files)
        (tmp_path / "work").mkdir(exist_ok=True)
        before = contents(tmp_path / "in")
        path = tmp_path / ("in/class.zip" if as_zip else "in/class")
        submissions = read_class(path, tmp_path / "work", used)
        assert contents(tmp_path / "in") == before
        return submissions

    return read


def by_name(submissions):
    return {submission.name: submission for submission in submissions}


@pytest.mark.parametrize("as_zip", [True, False])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_an_untidy_class_in_each_layout(read, layout, as_zip):
    files = layout({name: handed_in for name, (handed_in, _, _) in CLASS.items()})
    found = read(files | {".DS_Store": "", "__MACOSX/._x": ""}, as_zip)
    assert sorted(each.name for each in found) == sorted(CLASS)
    for submission in found:
        _, marked, words = CLASS[submission.name]
        assert submission.file.endswith(marked), submission
        assert bool(submission.brain) == bool(marked), submission
        assert words in submission.note_to_teacher, submission
        assert "--" not in submission.problem, submission
        assert bool(submission.problem) == bool(words), submission
        if marked:
            assert any(submission.file.startswith(path) for path in files)
            assert GREEDY in submission.work.path.read_text()


def test_files_get_their_own_names_back(read):
    (ana,) = read(
        {
            "ana_11_500_brain.py": GREEDY + "import paths",
            "ana_11_501_paths.py": "old",
            "ana_11_502_paths-1.py": "new",
            "ana_11_503_weights-1.json": "[]",
        }
    )
    folder = ana.work.folder
    assert (ana.name, ana.id) == ("ana", "11")
    assert ana.problem == "What seems an older copy was left out: ana_11_501_paths.py."
    assert (folder / "paths.py").read_text() == "new"
    assert (folder / "weights.json").exists()


def test_of_two_uploads_with_one_name_the_later_is_marked(read):
    (ana,) = read({"ana_11_1000_brain.py": GREEDY, "ana_11_999_brain.py": OLD})
    assert ana.file == "ana_11_1000_brain.py"
    assert ana.feedback_path == "ana_11_1000_feedback.py"


def test_what_came_later_counts_before_a_number_in_a_name(read):
    files = {
        "ana_11_5_brain (1).py": OLD,
        "ana_11_6_brain.py": GREEDY,
        zipfile.ZipInfo("bo/brain (1).py", (2026, 3, 2, 10, 0, 0)): OLD,
        zipfile.ZipInfo("bo/brain.py", (2026, 3, 2, 11, 0, 0)): GREEDY,
    }
    for pupil in read(files):
        assert pupil.file.endswith("brain.py")
        assert "brain (1).py" in pupil.problem


@pytest.mark.parametrize("name", ["Zoë", "Zoe\N{COMBINING DIAERESIS}", "Иван", "李明"])
def test_a_macs_zip_has_utf_8_names_and_does_not_say_so(tmp_path, name):
    stand_in = "x" * len(name.encode())
    data = zipped({f"{stand_in}/brain.py": GREEDY, "Andre/brain.py": GREEDY})
    data = data.replace(stand_in.encode(), name.encode()).replace(b"Andre", "André".encode("cp437"))
    hand_in(tmp_path, {"class.zip": data})
    found = read_class(tmp_path / "class.zip", tmp_path)
    assert [each.name for each in found] == ["André", unicodedata.normalize("NFC", name)]


def test_blackboard_has_a_row_for_each_user_name(read):
    def attempt(user, day, ending):
        return f"Homework_3_{user}_attempt_2026-03-0{day}-10-15-00{ending}"

    found = read(
        {
            attempt("20251234", 3, "_brain.py"): f"import helpers\n{GREEDY}",
            attempt("20251234", 2, "_brain.py"): OLD,
            attempt("sam_hill", 1, "_brain.py"): OLD,
            attempt("20251234", 3, "_helpers.py"): "",
            attempt("20251234", 3, ".txt"): "Name: Ana Lee (20251234)\nAssignment: Homework 3",
            attempt("sam_hill", 2, "_snake.py"): GREEDY,
            attempt("sam_hill", 2, ".txt"): "Name: Sam Hill (sam_hill)\r\n",
            attempt("jo_hill", 2, ".txt"): "Name: Jo Hill (jo_hill)\n",
        }
    )
    ana, jo, sam = found
    assert [each.name for each in found] == ["20251234", "jo_hill", "sam_hill"]
    assert (ana.file, jo.brain) == (attempt("20251234", 3, "_brain.py"), None)
    assert sam.file == attempt("sam_hill", 2, "_snake.py")
    assert ana.brain.files.keys() == {"brain/brain.py", "brain/helpers.py"}


def test_a_class_in_a_layout_that_we_do_not_know_is_never_one_row_without_a_word(read):
    (row,) = read({f"export/2026/{name}/brain.py": GREEDY for name in ("ana", "bo")})
    assert row.brain is None
    assert "export/2026/ana/brain.py, export/2026/bo/brain.py" in row.problem
    assert "If export/2026 holds several pupils' work" in row.advice


def test_her_own_folder_with_an_old_brain_in_it_is_told_how_to_say_so(read, tmp_path):
    brain, *_ = read({"brain.py": GREEDY, "d.txt": "", "old.py": OLD}, as_zip=False)
    folder = tmp_path / "in/class"
    assert f"write NAME={folder}" in brain.advice
    (ana,) = read_pupils(f"ana={folder}", tmp_path, (), ())
    assert (ana.name, ana.file) == ("ana", "brain.py")
    assert "brain/d.txt" in ana.brain.files


def test_so_is_one_whose_only_brain_has_a_name_of_its_own(read):
    agent, _ = read({"agent.py": GREEDY, "d.txt": ""}, as_zip=False)
    assert "write NAME=" in agent.advice


def test_a_battlesnake_project_is_one_pupil(read):
    (only,) = read({"main.py": GREEDY, "server.py": "import flask", "README.md": ""}, as_zip=False)
    assert (only.name, only.file, only.problem) == ("class", "main.py", "")


@pytest.mark.parametrize(
    ("file", "pasted"),
    [
        ("texteenligne.html", "<p>def move(game): pass</p>"),
        ("onlinetext.html", "<p>Here it is!</p><pre><code>def move(game): pass</code></pre><p>Bye"),
    ],
)
def test_pasted_text_in_any_language_and_with_a_sentence_around_it(read, file, pasted):
    (ana,) = read({f"Ana_1_assignsubmission_onlinetext/{file}": pasted})
    assert ana.work.path.read_text() == "def move(game): pass\n"


@pytest.mark.parametrize(
    "cell",
    [
        "x = (7\n% 2\n!= 0)\n",
        "x = 7 \\\n% 2\n",
        'x = """\n%time\n!ls\n"""\n',
        '"""\n>>> 1\n1\n"""\n',
        "    # note\nif x:\n    pass\n",
    ],
)
def test_valid_python_in_a_notebook_is_never_changed(cell):
    assert read_notebook(notebook(cell).encode()).code == cell


def test_ids_namesakes_pasted_text_and_where_feedback_goes(read):
    pasted = "<p>def move(game):<br>&nbsp;&nbsp;&nbsp; return 1 &lt; 2</p>"
    found = read(
        {
            "Sam Hill_1_assignsubmission_file/brain.py": GREEDY,
            "Sam Hill_1_assignsubmission_onlinetext/onlinetext.html": "<p>Sorry it's late!</p>",
            "Sam Hill_2_assignsubmission_file_bot.py": GREEDY,
            "Una_3_assignsubmission_onlinetext_/onlinetext.html": pasted,
            "anon_AB12c_90020_brain.py": GREEDY,
            "hillsam_3110_text.html": f"<title>Sam</title><h1>Snake: Sam</h1><div>{pasted}</div>",
        }
    )
    assert [(each.name, each.id, each.problem, each.feedback_path) for each in found] == [
        ("anon_AB12c", "AB12c", "", "anon_AB12c_90020_feedback.py"),
        ("hillsam", "3110", "", "hillsam_3110_feedback.html"),
        ("Sam Hill", "1", "", "Sam Hill_1_assignsubmission_file/feedback.html"),
        ("Sam Hill", "2", "", "Sam Hill_2_assignsubmission_file_feedback.html"),
        ("Una", "3", "", "Una_3_assignsubmission_onlinetext_/feedback.html"),
    ]
    for name in "hillsam", "Una":
        code = by_name(found)[name].work.path.read_text()
        assert code == "def move(game):\n    return 1 < 2\n"


FILE_EACH = {"ana.py": GREEDY, "bo.py": GREEDY, "cy.py": GREEDY, "brain.py": GREEDY}


def test_with_a_file_each_one_may_be_called_brain(read):
    more = {
        "brain (1).py": GREEDY,
        "dee.zip": zipped({"bot.py": GREEDY}),
        "ed.py.txt": GREEDY + "import paths",
        "paths.py": "",
        "fay.docx": "",
    }
    found = by_name(read(FILE_EACH | more, as_zip=False))
    assert list(found) == ["ana", "bo", "brain", "brain (1)", "cy", "dee", "ed", "fay", "paths"]
    assert list(found["ed"].brain.files) == ["brain/ed.py", "brain/paths.py"]
    assert [name for name, each in found.items() if not each.brain] == ["fay", "paths"]
    assert "may be only a module" in found["paths"].problem


def test_a_notebook_among_files_may_import_a_module_that_lies_beside_it(read):
    ana, _, _ = read(
        {"ana.ipynb": notebook("import paths", GREEDY), "bo.py": GREEDY, "paths.py": ""}
    )
    assert "brain/paths.py" in ana.brain.files


def test_a_tournament_does_not_guess_whether_such_a_folder_is_one_brain(tmp_path):
    hand_in(tmp_path / "handed-in", FILE_EACH)
    folder = str(tmp_path / "handed-in")
    with pytest.raises(MistakeError, match=r"one brain or 4\. For one, write NAME=.*handed-in/\*"):
        gather([folder], tmp_path)
    assert list(gather([f"all={folder}"], tmp_path)) == ["all"]
    assert len(gather(map(str, Path(folder).iterdir()), tmp_path)) == 4


def test_one_persons_folder_is_one_pupil(read):
    files = {"brain.py": GREEDY, "paths.py": "", "data/a.json": "", "README.md": ""}
    (only,) = read(files, as_zip=False)
    assert (only.name, only.file, only.problem) == ("class", "brain.py", "")


def test_a_pupil_with_an_empty_folder_is_not_lost(read, tmp_path):
    (tmp_path / "in/class/bo/.git").mkdir(parents=True)
    assert by_name(read({"ana/brain.py": GREEDY}, as_zip=False))["bo"].problem.startswith(
        "It has no files"
    )


def test_the_teacher_chooses_with_use(read):
    files = {"ana/old/brain.py": OLD, "ana/src/brain.py": GREEDY, "bo/brain.py": GREEDY}
    ana, _ = read(files, used=["ana/src/brain.py"])
    assert (ana.file, ana.problem) == ("ana/src/brain.py", "")
    with pytest.raises(MistakeError, match=r"--use ana/scr/brain\.py is no pupil's"):
        read(files, used=["ana/scr/brain.py"])


@pytest.mark.parametrize("language", STARTERS)
def test_a_starter_is_no_brain(tmp_path, language):
    hand_in(tmp_path / "in", {"bo/brain.py": GREEDY})
    run_forked("new", language, "in/ana", cwd=tmp_path)
    ana, _ = read_class(tmp_path / "in", tmp_path)
    assert ana.brain is None
    assert "is a starter" in ana.problem


def test_paths_that_lead_outside_and_links_are_left_out(read, tmp_path):
    link = zipfile.ZipInfo("cy/brain.py")
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    files = {
        "ana/brain.py": GREEDY,
        "bo/../ana/brain.py": OLD,
        "bo/../../../escaped.py": OLD,
        link: "../ana/brain.py",
    }
    ana, bo, cy = read(files)
    assert ana.work.path.read_text() == GREEDY
    assert (bo.brain, cy.brain) == (None, None)
    assert "leads outside" in bo.problem
    assert "is a link" in cy.problem
    assert not list(tmp_path.parent.rglob("escaped.py"))


def test_a_link_in_a_folder_is_not_followed(read, tmp_path):
    (tmp_path / "in/class/bo").mkdir(parents=True)
    (tmp_path / "in/class/bo/brain.py").symlink_to("../ana/brain.py")
    hand_in(tmp_path / "in/class", {"ana/brain.py": GREEDY})
    _, bo = read({}, as_zip=False)
    assert bo.brain is None
    assert "is a link" in bo.problem


def test_oversized_work_costs_only_its_own_row(read):
    nested = zipped({"brain.py": GREEDY})
    for _ in range(unpacking.MOST_ZIP_DEPTH):
        nested = zipped({"inner.zip": nested})
    pupils = {
        "ana": {"brain.py": GREEDY},
        "bomb": {"a.zip": zipped({"brain.py": GREEDY, "zeros": bytes(unpacking.MOST_BYTES)})},
        "many": {"a.zip": zipped({f"{n}.txt": "" for n in range(unpacking.MOST_FILES)})},
        "nested": {"a.zip": nested},
    }
    ana, bomb, many, deep = read(moodle(pupils))
    assert ana.brain
    assert "over 100 MB" in bomb.problem
    assert "over 2,000 files" in many.problem
    assert "inside 3 other zips" in deep.problem


def test_a_download_past_a_limit_is_refused_before_it_is_unpacked(read, monkeypatch, tmp_path):
    with pytest.raises(MistakeError, match="5,001 pupils"):
        read({f"{n}.py": "" for n in range(reading.MOST_PUPILS + 1)})
    monkeypatch.setattr(reading, "MOST_TOTAL_BYTES", 1000)
    with pytest.raises(MistakeError, match="unpacks to over"):
        read({"ana.py": "#" * 600, "bo.py": "#" * 600})
    assert contents(tmp_path / "work") == {}


def test_what_is_no_download(tmp_path):
    hand_in(tmp_path, {"class.zip": "<html>Log in first</html>"})
    with pytest.raises(MistakeError, match=r"class\.zip: it is not a whole zip"):
        read_class(tmp_path / "class.zip", tmp_path)
    with pytest.raises(MistakeError, match="No such file"):
        read_class(tmp_path / "nowhere", tmp_path)


def test_numbers_in_file_names_do_not_merge_pupils(read):
    found = read({"ana_2026_09_brain.py": GREEDY, "bo_2026_09_brain.py": GREEDY})
    assert [each.name for each in found] == ["ana", "bo"]


@pytest.mark.parametrize("as_zip", [True, False])
def test_moodle_is_found_inside_any_folders(read, as_zip):
    files = moodle({"ana": {"brain.py": GREEDY}, "bo": {"bot.py": GREEDY}})
    wrapped = {f"term/class/{path}": code for path, code in files.items()}
    found = read(wrapped | {"notes.txt": ""}, as_zip)
    assert [(each.name, bool(each.brain)) for each in found] == [
        ("ana", True),
        ("bo", True),
        ("notes", False),
    ]


@pytest.mark.parametrize("as_zip", [True, False])
def test_a_virtual_environment_loses_nobody(read, as_zip):
    files = {"ana/pyvenv.cfg": "", "ana/brain.py": GREEDY, "bo/venv/brain.py": GREEDY}
    ana, bo = read(files, as_zip)
    assert (ana.file, bo.name) == ("ana/brain.py", "bo")
    assert "virtual environments" in bo.problem


def test_use_takes_an_older_copy_and_refuses_half_a_path(read):
    files = {
        "ana/task-1.py": GREEDY,
        "ana/task-2.py": "print('statistics')",
        "bo/part-1.zip": zipped({"brain.py": GREEDY}),
        "bo/part-2.zip": zipped({"essay.txt": ""}),
        "cy/brain.py": GREEDY,
        "cy/old/brain.py": OLD,
    }
    ana, bo, _ = read(files)
    assert "left out: ana/task-1.py" in ana.problem
    assert "left out: bo/part-1.zip" in bo.problem
    ana, bo, _ = read(files, used=["ana/task-1.py", "bo/part-1.zip"])
    assert (ana.file, bo.file) == ("ana/task-1.py", "bo/part-1.zip/brain.py")
    with pytest.raises(MistakeError, match="is no pupil's brain"):
        read(files, used=["old/brain.py"])
    with pytest.raises(MistakeError, match="more than one file of one pupil"):
        read(files, used=["cy/brain.py", "cy/old/brain.py"])


def test_what_else_jupyter_forgives():
    cells = "pip install x", " x = 1\n y = 2", "from __future__ import annotations\nz: Later = 3"
    names = {}
    exec(read_notebook(notebook(*cells).encode()).code, names)
    assert [names[name] for name in "xyz"] == [1, 2, 3]


def test_a_notebook_that_would_take_ipython_long_is_left_as_it_is():
    cell = "!a\n" * 490 + "x = 1\n" * 500
    assert read_notebook(notebook(cell).encode()).code == cell


def test_a_file_whose_move_is_mistyped_is_taken_so_that_its_author_is_told(read):
    ana, _ = read({"ana/bot.py": "def mvoe(game): pass", "ana/sums.py": "", "bo/bot.py": GREEDY})
    assert ana.file == "ana/bot.py"
