# Never hit a wall.
# move() is called once a tick. It returns
# "up", "right", "down" or "left".
def move(game):
    # The moves that hit no wall or body.
    moves = game.safe_moves()
    if moves:
        return moves[0]
    return "up"
