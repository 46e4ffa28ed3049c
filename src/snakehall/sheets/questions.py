"""Asking the teacher, where a guess could give one pupil another's mark."""

from collections.abc import Mapping, Sequence

from ..mistakes import MistakeError
from ..wording.suggestions import one_of

Answers = Mapping[str, str]  # by the key of each question


class QuestionError(MistakeError):
    def __init__(self, key: str, text: str, choices: Sequence[str]) -> None:
        super().__init__(f"{text} Choose {one_of(choices)}.")
        self.key = key
        self.text = text
        self.choices = list(choices)


def choose(key: str, text: str, choices: Sequence[str], answers: Answers) -> int:
    """Return the index of the choice that she has made, or raise QuestionError."""
    if answers.get(key) not in choices:
        raise QuestionError(key, text, choices)
    return choices.index(answers[key])
