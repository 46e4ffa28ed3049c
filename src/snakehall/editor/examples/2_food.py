# Go for the food.
def move(game):
    def steps_to_food(way):
        return game.distance(game.next_cell(way), game.food)

    moves = game.safe_moves()
    if game.food:
        moves.sort(key=steps_to_food)
    return moves[0] if moves else None
