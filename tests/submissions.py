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
