import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;

public class Bot {
    /**
     * Chooses a direction, once a tick: Direction.UP, RIGHT, DOWN or LEFT. Edit this.
     * So far it pays no heed to game.hazards(). Game.java has all that a Game holds and can work out.
     */
    static Direction move(Game game) {
        List<Direction> moves = game.safeMoves();
        moves = avoid(game, moves, game::isCramped);
        moves = avoid(game, moves, game::isContested);
        return moves.stream().min(Comparator.comparingInt(game::stepsToFood)).orElse(game.me().direction());
    }

    /** Drops the moves that lead to a bad cell, unless all of them do. */
    static List<Direction> avoid(Game game, List<Direction> moves, Predicate<Cell> isBad) {
        List<Direction> good = moves.stream()
                .filter(direction -> !isBad.test(game.step(game.me().head(), direction)))
                .toList();
        return good.isEmpty() ? moves : good;
    }

    public static void main(String[] args) throws InterruptedException {
        Connection.play(args, "{{ADDRESS}}", "{{NAME}}");
    }
}
