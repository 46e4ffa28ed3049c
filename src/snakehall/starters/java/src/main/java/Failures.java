import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;

/** Shows an exception in move, but not on every tick. There is nothing here that you need to change. */
class Failures {
    private static final Duration REPEAT_AFTER = Duration.ofSeconds(10);
    private static final Map<String, Instant> QUIET_UNTIL = new HashMap<>();

    /** Returns what move chooses, or null if it fails. */
    static Direction moveOrShow(Game game) {
        try {
            return Objects.requireNonNull(Bot.move(game), "move in Bot.java returned null, which is no direction.");
        } catch (Exception | StackOverflowError | AssertionError failure) {
            String place = failure.getClass() + Arrays.toString(failure.getStackTrace());
            if (Instant.now().isAfter(QUIET_UNTIL.getOrDefault(place, Instant.MIN))) {
                QUIET_UNTIL.put(place, Instant.now().plus(REPEAT_AFTER));
                failure.printStackTrace();
            }
            return null;
        }
    }
}
