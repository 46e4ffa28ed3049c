# move() runs once for each step of your snake.
# It returns "up", "right", "down" or "left".
def move(game):
    return "right"
