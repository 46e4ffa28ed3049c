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
        moves = prefer(moves, game::hasRoom);
        moves = prefer(moves, game::avoidsHeadOn);
        return moves.stream().min(Comparator.comparingInt(game::stepsToFood)).orElse(game.me().dir());
    }

    /** Keeps the moves that are good, or all of them if none is. */
    static List<Direction> prefer(List<Direction> moves, Predicate<Direction> isGood) {
        List<Direction> good = moves.stream().filter(isGood).toList();
        return good.isEmpty() ? moves : good;
    }

    public static void main(String[] args) throws InterruptedException {
        Connection.play(args, "{{ADDRESS}}", "{{NAME}}");
    }
}
