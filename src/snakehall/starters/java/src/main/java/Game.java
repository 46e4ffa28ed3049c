import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;

/**
 * What move is given, and what it can work out from that. If the edges do not wrap, they are walls.
 * Hazards are the cells that take extra health, if the room has any.
 */
record Game(
        int tick,
        int width,
        int height,
        boolean wraps,
        boolean bodiesCollide,
        List<Cell> foods,
        List<Cell> hazards,
        Snake me,
        List<Snake> others) {

    /** Returns the next cell in a direction. Where there are walls, it may be off the board. */
    Cell step(Cell from, Direction direction) {
        Cell next = switch (direction) {
            case UP -> new Cell(from.x(), from.y() - 1);
            case RIGHT -> new Cell(from.x() + 1, from.y());
            case DOWN -> new Cell(from.x(), from.y() + 1);
            case LEFT -> new Cell(from.x() - 1, from.y());
        };
        return wraps ? new Cell(Math.floorMod(next.x(), width), Math.floorMod(next.y(), height)) : next;
    }

    /** Counts the steps between two cells, with nothing in the way. */
    int distance(Cell from, Cell to) {
        int across = Math.abs(from.x() - to.x());
        int down = Math.abs(from.y() - to.y());
        if (wraps) return Math.min(across, width - across) + Math.min(down, height - down);
        return across + down;
    }

    /** Returns the directions that lead into no wall and no body. */
    List<Direction> safeMoves() {
        Set<Cell> blocked = blockedCells();
        boolean isCoiled = me.body().size() > 1 && me.body().get(1).equals(me.head());
        List<Direction> moves = new ArrayList<>();
        for (Direction direction : Direction.values()) {
            boolean reverses = direction == me.direction().opposite() && !isCoiled;
            Cell next = step(me.head(), direction);
            if (!reverses && isOnBoard(next) && !blocked.contains(next)) moves.add(direction);
        }
        return moves;
    }

    /** Tells whether this cell leads to fewer free cells than your snake is long. */
    boolean isCramped(Cell start) {
        Set<Cell> seen = blockedCells();
        Queue<Cell> waiting = new ArrayDeque<>(List.of(start));
        int room = 0;
        while (!waiting.isEmpty() && room < me.body().size()) {
            Cell cell = waiting.remove();
            if (!isOnBoard(cell) || !seen.add(cell)) continue;
            room++;
            for (Direction onward : Direction.values()) waiting.add(step(cell, onward));
        }
        return room < me.body().size();
    }

    /** Tells whether a rival that is at least as long as you could move to this cell too. */
    boolean isContested(Cell cell) {
        if (!bodiesCollide) return false;
        return others.stream()
                .filter(other -> other.body().size() >= me.body().size())
                .anyMatch(other -> distance(other.head(), cell) == 1);
    }

    /** Counts the steps that are left to the nearest food after a move. With no food it is 0. */
    int stepsToFood(Direction direction) {
        Cell next = step(me.head(), direction);
        return foods.stream().mapToInt(food -> distance(next, food)).min().orElse(0);
    }

    /** Tells whether a cell is on the board. */
    boolean isOnBoard(Cell cell) {
        return 0 <= cell.x() && cell.x() < width && 0 <= cell.y() && cell.y() < height;
    }

    /** Returns the cells that bodies may still cover after this tick. */
    Set<Cell> blockedCells() {
        Set<Cell> blocked = new HashSet<>();
        if (!bodiesCollide) return blocked;
        blocked.addAll(withoutTail(me));
        for (Snake other : others) {
            // A tail moves on, unless a rival eats and grows. One that is sure to stay put is in its body twice.
            boolean mayGrow = foods.stream().anyMatch(food -> distance(other.head(), food) == 1);
            blocked.addAll(mayGrow ? other.body() : withoutTail(other));
        }
        return blocked;
    }

    private static List<Cell> withoutTail(Snake snake) {
        return snake.body().subList(0, Math.max(1, snake.body().size() - 1));
    }
}
