"""From a course site's download to the files that go back to it."""

import subprocess
import sys
import zipfile

import pytest

from snakehall.tournament.report.for_canvas import in_the_form_of
from tests.processes import environment, run_forked
from tests.sheets.samples import CANVAS
from tests.submissions import ORIGINAL, hand_in

EXAM = "--against", "random", "--games", 2, "--seed", 1, "--report", "marks"


def test_canvas_gets_its_gradebook_and_pages_that_can_be_read_as_python(tmp_path):
    files = {
        "in/hillsam_3110_90020_brain.py": ORIGINAL,
        "in/stranger_77_90021_brain.py": ORIGINAL.replace("visits", "seen"),
        "export.csv": CANVAS.encode("utf-16"),
    }
    hand_in(tmp_path, files)
    command = "mark", "in", *EXAM, "--gradebook", "export.csv"
    assert 'Give --column "Essay (71)" or' in run_forked(*command, cwd=tmp_path).stderr
    assert not (tmp_path / "marks").exists()
    marking = run_forked(*command, "--column", "Snake bot", cwd=tmp_path)
    assert "no row for stranger" in marking.stderr
    assert "hillsam: its code is nearly the same as stranger" in marking.stdout

    heading, sams, _ = (tmp_path / "marks/marks.csv").read_text().splitlines()
    assert heading.endswith(",similar_to")
    points = float(sams.split(",")[2]) / 5
    assert f"9B,7.00,{points:.2f},70.00" in (tmp_path / "marks/gradebook.csv").read_text()
    with zipfile.ZipFile(tmp_path / "marks/feedback.zip") as archive:
        script = archive.read("hillsam_3110_90020_feedback.py").decode()
    assert "# YOUR NEXT STEP" in script
    assert "stranger" not in script
    env = environment(BROWSER="true", TMPDIR=str(tmp_path))
    subprocess.run([sys.executable, "-c", script], env=env, check=True)
    (opened,) = tmp_path.glob("*/feedback.html")
    assert opened.read_bytes() == (tmp_path / "marks/feedback/hillsam 3110.html").read_bytes()


@pytest.mark.parametrize("ending", [".py", ".txt", ".ipynb", ".zip"])
def test_a_pupils_words_stay_words_in_each_form(ending):
    form = in_the_form_of(ending, b"<h1>Sam</h1><pre>a\rraise SystemExit\n&lt;b&gt;</pre>")
    assert b"raise SystemExit" in form
    assert b"\nraise" not in form or ending == ".zip"
