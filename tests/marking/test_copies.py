"""Which brains are named as copies."""

import ast
import re

from snakehall.course.challenges import challenges
from snakehall.course.known_code import find_class_copies, known_code
from tests.submissions import GREEDY, ORIGINAL

CAREFUL = known_code()["the house bot careful"]


def disguised(code):
    """Give it other names, numbers and quotes, no comments, and its functions in another order."""
    tree = ast.parse(code)
    tree.body.reverse()
    names = [node for node in ast.walk(tree) if isinstance(node, ast.Name)]
    own = {node.id for node in names if isinstance(node.ctx, ast.Store)}
    own |= {node.name for node in tree.body if hasattr(node, "name")} - {"move"}
    renamed = re.sub(rf"(?<![.\w])({'|'.join(own)})\b", r"my_\1", ast.unparse(tree))
    return re.sub(r"\b[2-9]\d*\b", "11", renamed)


def similar_in(**works):
    return {key: each.classmate or each.known for key, each in find_class_copies(works).items()}


def test_a_disguised_or_padded_or_broken_copy_names_its_original():
    for copy in ORIGINAL, disguised(ORIGINAL), f"{ORIGINAL}\n{GREEDY * 9}", f"'({ORIGINAL}":
        assert similar_in(ana=ORIGINAL, bo=copy, cy=CAREFUL[:900])["bo"] == "ana"


def test_copies_of_a_house_bot_or_an_example_name_that_and_not_each_other():
    example = known_code()["the example Keep out of dead ends"]
    assert similar_in(ana=CAREFUL, bo=disguised(CAREFUL), cy=example, dee=disguised(example)) == {
        "ana": "the house bot careful",
        "bo": "the house bot careful",
        "cy": "the example Keep out of dead ends",
        "dee": "the example Keep out of dead ends",
    }


def test_short_bots_and_those_that_follow_the_hints_name_no_classmate():
    short = "def move(game):\n    if game.head.x > 8:\n        return 'left'\n    return 'up'"
    for code in "", short, *(each.solution for each in challenges().values() if each.task.boards):
        assert similar_in(ana=code, bo=code) == {}
