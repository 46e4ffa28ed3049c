enum Direction {
    UP,
    RIGHT,
    DOWN,
    LEFT;

    Direction opposite() {
        return values()[(ordinal() + 2) % 4];
    }
}
