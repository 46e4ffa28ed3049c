"""A class list is a file that people save, and a gradebook is that file with marks in it."""

import csv
import io

import pytest

from snakehall.mistakes import MistakeError
from snakehall.sheets.gradebook import Gradebook
from snakehall.sheets.questions import QuestionError
from snakehall.sheets.sheet import read_sheet
from tests.sheets.samples import CANVAS, MOODLE_HEADING, moodle

MOODLE = moodle("Sam Hill", "Zoë Ng")
GERMAN = MOODLE.replace("Participant ", "Teilnehmer/in").replace("50.00", '"50,00"')
GERMAN = GERMAN.replace(MOODLE_HEADING, "ID,Name,E-Mail,Status,Bewertung,Bestwertung,A,B,C,D")
TABLE = "Sukunimi ja etunimi,Sähköposti\nSam Hill,sam@school.example\nZoë Ng,\n"


def cells(text, delimiter=","):
    return list(csv.reader(io.StringIO(text.removeprefix("\ufeff")), delimiter=delimiter))


def saved_with(text, delimiter):
    saved = io.StringIO()
    rows = cells(text)
    blank = [""] * len(rows[0])
    csv.writer(saved, delimiter=delimiter).writerows([[], rows[0], blank, *rows[1:], blank])
    return saved.getvalue()


def names_in(text, **answers):
    return [pupil.full_name for pupil in read_sheet(text, answers).pupils]


@pytest.mark.parametrize("bom", ["", "\ufeff"])
@pytest.mark.parametrize("delimiter", ",;\t")
@pytest.mark.parametrize(
    ("text", "ids"),
    [
        (MOODLE, ["481222", "481223"]),
        (GERMAN, ["481222", "481223"]),
        (CANVAS, ["3110", "3111"]),
        (TABLE, ["", ""]),
        ("Sam Hill\n Zoe\u0308  Ng \n", ["", ""]),
        ("Name\nSam Hill\nZoë Ng", ["", ""]),
        ("Nr,Surname,First name,Form\n7,Hill,Sam,9B\n8,Ng,Zoë,9B", ["7", "8"]),
    ],
    ids=["moodle", "german", "canvas", "finnish", "pasted", "headed", "two-columns"],
)
def test_it_gives_the_same_class_however_it_was_saved(text, ids, delimiter, bom):
    pupils = read_sheet(bom + saved_with(text, delimiter), {}).pupils
    assert [pupil.full_name for pupil in pupils] == ["Sam Hill", "Zoë Ng"]
    assert [pupil.id for pupil in pupils] == ids


def test_a_comma_in_a_pasted_name_is_part_of_it():
    assert names_in("Hill, Sam\nMadonna\nNg, Zoë") == ["Hill, Sam", "Madonna", "Ng, Zoë"]


def test_a_pupils_indented_text_does_not_choose_the_delimiter():
    code = "def move(game):" + "\n\tpass" * 40
    assert names_in(MOODLE.replace("No submission", code, 1)) == ["Sam Hill", "Zoë Ng"]


@pytest.mark.parametrize("text", ["Suku;Etu;Numero\nHill;Sam;7\nNg;Zoë;8", "Hill,Sam\nNg,Zoë"])
def test_the_teacher_is_asked_which_of_two_columns_has_the_name(text):
    with pytest.raises(QuestionError) as asked:
        names_in(text)
    assert "Sam Hill (column 2 and 1)" in asked.value.choices
    assert names_in(text, name="Sam Hill (column 2 and 1)") == ["Sam Hill", "Zoë Ng"]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("\n \n", "nobody"),
        ("Zo\ufffd Ng", "CSV UTF-8"),
        ("7\n8", "No column"),
        ('"Sam Hill\n' + "Zoë Ng\n" * 50, "quote left open"),
        ("Name,Email\nSam,a@b\n,c@d\nZoë,e@f", "Row 3"),
        ("".join(f"Sam {chr(0x4E00 + n)}\n" for n in range(1001)), "1,000"),
    ],
    ids=range(6),
)
def test_a_list_that_cannot_be_read_is_refused_with_the_cause(text, words):
    with pytest.raises(MistakeError, match=words):
        names_in(text)


@pytest.mark.parametrize(
    ("text", "delimiter", "column", "at", "points"),
    [
        (MOODLE, ",", "", 4, "33.35"),
        (saved_with(GERMAN, ";"), ";", "", 4, "33,35"),
        (CANVAS, ",", "Snake bot", 6, "13.34"),
    ],
    ids=["moodle", "german", "canvas"],
)
def test_a_mark_is_out_of_the_maximum_and_no_other_cell_changes(
    text, delimiter, column, at, points
):
    sheet = read_sheet(text, {})
    row = sheet.pupils[0].row
    expected = cells(text, delimiter)
    expected[row][at] = points
    assert cells(Gradebook(sheet, column).filled({row: 66.7}), delimiter) == expected


def test_a_gradebook_with_no_plain_column_says_so():
    with pytest.raises(QuestionError) as asked:
        Gradebook(read_sheet(CANVAS, {}))
    assert asked.value.choices == ["Essay (71)", "Snake bot (72)"]
    with pytest.raises(QuestionError):  # its only assignment has marks already
        Gradebook(read_sheet(CANVAS.replace("Snake bot (72)", "Notes"), {}))
    with pytest.raises(MistakeError, match="not a scale"):
        Gradebook(read_sheet(MOODLE.replace("50.00", "Fail Pass"), {}))
    with pytest.raises(MistakeError, match="neither"):
        Gradebook(read_sheet("Sam Hill", {}))
