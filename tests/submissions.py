"""What pupils hand in."""

GREEDY = "def move(game):\n    return game.toward(game.food)\n"
CARELESS = (
    "import random\ndef move(game):\n    return random.choice(['up', 'left', 'down', 'right'])"
)


def hand_in(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def moving(*lines):
    """Write a brain whose `move` runs these lines and then goes up."""
    body = "".join(f"    {line}\n" for line in lines)
    return f"def move(game):\n{body}    return 'up'\n"


# It is long enough to be somebody's own.
ORIGINAL = """
visits = {}

def corner_pull(game, cell):
    middle = game.width // 2
    return (abs(cell.x - middle) ** 2 + abs(cell.y - middle) ** 2) / 7

def boredom(cell):
    return visits.get(cell, 0) * 3 if len(visits) > 12 else 0

def move(game):
    visits[game.head] = visits.get(game.head, 0) + 1
    ranked = []
    options = list(game.safe_moves())
    while options:
        option = options.pop()
        target = game.next_cell(option)
        hunger = (100 - game.health) / 25
        pull = sum(hunger / (1 + game.distance(target, each)) for each in game.foods)
        ranked.append((corner_pull(game, target) + boredom(target) - 40 * pull, option))
    ranked.sort()
    try:
        return ranked[0][1]
    except IndexError:
        return game.direction
"""
