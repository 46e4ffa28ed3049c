# Keep out of dead ends.
def room_at(game, start):
    """How many cells can be reached from this one, up to 60."""
    cells = [start]
    for cell in cells:
        for way in ["up", "right", "down", "left"]:
            near = game.next_cell(way, cell)
            if game.is_safe(near) and near not in cells and len(cells) < 60:
                cells.append(near)
    return len(cells)


def move(game):
    def cost(way):
        cell = game.next_cell(way)
        cramped = room_at(game, cell) < len(game.body)
        return cramped, game.distance(cell, game.food or cell)

    return min(game.safe_moves(), key=cost, default=None)
