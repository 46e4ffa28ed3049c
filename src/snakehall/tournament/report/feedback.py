"""What a pupil is told about their brain, as blocks that can be written in any format."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from ...games.snake.causes import tell_death
from ...games.snake.hazards import list_hazards
from ...games.snake.position import Position
from ...games.snake.rules import PRESETS
from ...match.verdicts import explain_choice
from ..standings import Loss, Standing

NEVER_STEERS = (
    "The brain never steered, since move() returned nothing every time, so the snake always went "
    'straight on. Is a return missing, as in: return "up"?'
)
_LONGEST_SUMMARY = 400
# These rules change what a move does, and `Game.from_position` takes them only from a preset.
_RULES_OF_A_MOVE = (
    "max_health",
    "hazard_damage",
    "always_grows",
    "growth",
    "bodies_collide",
    "head_on",
    "can_reverse",
)


class Heading(NamedTuple):
    level: int
    text: str


class Paragraph(NamedTuple):
    text: str


class Items(NamedTuple):
    texts: list[str]


class Code(NamedTuple):
    text: str
    language: str = "text"
    title: str = ""  # where a format can, a titled block is folded away under this


class Replay(NamedTuple):
    """A lost game, which opens at the last position of the snake called `name`."""

    loss: Loss
    name: str


Block = Heading | Paragraph | Items | Code | Replay


def tell_conduct(standing: Standing, is_one_game: bool = False) -> Iterator[Block]:
    """Tell what went wrong, which is the first thing to mend. The faults may be of one game."""
    if standing.conduct.faults or standing.never_steers:
        yield Heading(2, "What went wrong")
    if standing.never_steers:
        yield Paragraph(NEVER_STEERS)
    if standing.conduct.faults and standing.loaded:
        games = f"{standing.faults} of {standing.games} games"
        text = f"There were faults in {games}. Each time, your snake went straight on."
        yield Paragraph(f"{text} These are from the first such game." if is_one_game else text)
    for fault, count in standing.conduct.faults.most_common():
        if standing.loaded:
            yield Paragraph("Once:" if count == 1 else f"{count} times:")
        yield Code(fault)


def tell_games(
    standing: Standing, is_python: bool, preset: str, title_of: Callable[[Loss], str]
) -> Iterator[Block]:
    """Tell how the snake died, show its worst losses, and end with what it printed."""
    if standing.loaded:
        yield Heading(2, "How you died")
        yield (
            Items(list(_list_deaths(standing))) if standing.deaths else Paragraph("You never did.")
        )
    if standing.losses:
        yield Heading(2, "Your worst losses")
    for loss in standing.losses:
        position = loss.last_choice.position
        yield Heading(3, title_of(loss))
        yield Paragraph(_explain_loss(loss, standing.name))
        yield Replay(loss, standing.name)
        if is_python:
            code = _as_code(position, standing.name, preset)
            yield Code(code, "python", title="Try your brain on this position")
    if standing.conduct.output:
        yield Heading(2, "The end of what you printed")
        yield Code(standing.conduct.output)


def sum_up(problem: str, standing: Standing | None) -> str:
    """Say in one line all that a teacher should know of a submission, or nothing if all is well."""
    sentences = [problem]
    if standing and standing.first_fault:
        faults = _in_one_line(standing.conduct.faults)
        if standing.loaded:
            sentences.insert(
                0, f"It had faults in {standing.faults} of {standing.games} games: {faults}"
            )
        else:
            sentences.insert(0, f"It could not be loaded: {faults}")
    if standing and standing.never_steers:
        sentences.insert(0, NEVER_STEERS)
    return " ".join(sentences).strip()


def _in_one_line(faults: Iterable[str]) -> str:
    """Shorten the first fault to its error and its place, without the traceback's other lines."""
    fault = next(iter(faults))
    heading, *lines = fault.splitlines()
    words = [line for line in lines if not line.startswith(" ")] or [heading]
    places = re.findall(r'File "(?:.*[/\\])?(.+)", line (\d+)', fault)
    if places:
        words[0] = "{} ({}, line {}).".format(words[0][: _LONGEST_SUMMARY // 2], *places[-1])
    return " ".join(words)[:_LONGEST_SUMMARY].rstrip(".") + "."


def _explain_loss(loss: Loss, name: str) -> str:
    position = loss.last_choice.position
    if loss.cause:
        death = f"{tell_death(None, loss.cause)} after this position, at tick {position.tick}."
        return f"{death} {explain_choice(loss.last_choice, name)}"

    rules = position.rules
    if rules.last_snake_wins and rules.snake_win_length:
        ending = f"ended, at tick {loss.ticks}"  # perhaps because a snake reached that length
    else:
        ending = f"reached its limit of {loss.ticks} ticks"
    if rules.last_snake_wins:
        ranking = "The longest snake then wins, and yours was not the longest."
    else:
        ranking = "Places go by most crowns, then most food, then fewest deaths."
    return f"You were still alive when the game {ending}. {ranking}"


def _list_deaths(standing: Standing) -> Iterator[str]:
    for cause, count in standing.deaths.most_common():
        times = "1 time" if count == 1 else f"{count} times"
        yield f"{times}: {tell_death(None, cause)} ({cause})"


def _as_code(position: Position, name: str, preset: str) -> str:
    """Write the Python that makes this position, with `name` as the first snake."""
    rules = position.rules
    snakes = {name: position.living[name], **position.living}
    lines = ["from snakehall import Game", "", "game = Game.from_position(", "    {"]
    for each, snake in snakes.items():
        lines.append(f"        {each!r}: {list(snake.body)},")
    lines.append("    },")
    lines.append(f"    foods={list(position.foods)},")
    full_health = PRESETS[preset].max_health
    if full_health and rules.has_hunger:
        health = {each: min(snake.health, full_health) for each, snake in snakes.items()}
        lines.append(f"    health={health},")
    if full_health and position.hazards:
        lines.append(f"    hazards={list(list_hazards(position.hazards))},")
    size = f"width={rules.board_width}, height={rules.board_height}"
    lines.append(f"    rules={preset!r}, {size}, wraps={rules.edges == 'wrap'},")
    lines.append(")")
    for key in _RULES_OF_A_MOVE:
        played = getattr(rules, key)
        usual = getattr(PRESETS[preset], key)
        if played != usual:
            lines.append(f"# Here {key} is {usual}, but in the real game it was {played}.")
    return "\n".join(lines)
