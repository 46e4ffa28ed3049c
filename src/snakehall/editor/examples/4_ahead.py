# Look one move ahead.
def risk(game, way):
    """How many of the rivals' replies would kill me, or leave me with no way out."""
    count = 0
    for rival in game.others:
        for reply in game.seen_by(rival.name).safe_moves():
            later = game.after({game.me.name: way, rival.name: reply})
            if not later.alive or not later.safe_moves():
                count += 1
    return count


def move(game):
    def cost(way):
        cell = game.next_cell(way)
        return risk(game, way), game.distance(cell, game.food or cell)

    return min(game.safe_moves(), key=cost, default=None)
