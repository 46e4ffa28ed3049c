import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

public class Bot {
    // Indexed by direction: 0 up, 1 right, 2 down, 3 left.
    static final int[] DX = {0, 1, 0, -1};
    static final int[] DY = {-1, 0, 1, 0};

    record Snake(String name, int[][] body, int dir, int health, boolean alive) {}

    record State(int tick, int width, int height, int[][] foods, List<Snake> snakes) {}

    /** Called once a tick. Edit this: it heads for the oldest food, and looks out for nothing. */
    static int move(State state, Snake me) {
        int[] head = me.body()[0];
        int[] food = state.foods().length > 0 ? state.foods()[0] : head;
        return Stream.of(0, 1, 2, 3)
                .filter(way -> way != (me.dir() + 2) % 4)
                .min(Comparator.comparingInt(
                        way -> Math.abs(head[0] + DX[way] - food[0]) + Math.abs(head[1] + DY[way] - food[1])))
                .orElse(me.dir());
    }

    public static void main(String[] args) throws InterruptedException {
        Connection.play(args, "{{ADDRESS}}", "{{NAME}}");
    }
}
