"""The index of others' work agrees with the texts beside it, and with the package's metadata."""

import re
import tomllib
from pathlib import Path

from hatch_build import PACKAGES
from snakehall.players.sandbox.build import TOOL

ROOT = Path(__file__).parents[1]
FOLDER = ROOT / "src/snakehall/licences"
INDEX = (FOLDER / "INDEX.txt").read_text("utf-8")


def licences_in(expression):
    return set(" ".join(expression.split()).split(" AND "))


def test_the_index_names_every_text_and_no_other():
    named = set(re.findall(r"[\w.-]+\.txt", INDEX))
    texts = {path.name for path in FOLDER.iterdir()} - {"INDEX.txt"}
    assert named == texts


def test_the_index_names_the_versions_that_the_editor_is_built_with():
    for package in PACKAGES:
        assert package.replace("@", " ") in INDEX.lower()


def test_the_index_names_the_version_that_the_sandbox_is_built_with():
    assert TOOL.replace("==", " ") in INDEX


def test_the_metadata_has_the_licences_of_the_index():
    listed = set()
    for expression in re.findall(r"Licence:(.+?)(?:Text|Source):", INDEX, re.DOTALL):
        listed |= licences_in(expression)
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    assert licences_in(project["license"]) == listed
