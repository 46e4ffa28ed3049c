import com.google.gson.Gson;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.WebSocket;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.stream.Stream;

public class Bot implements WebSocket.Listener {
    // Indexed by direction: 0 up, 1 right, 2 down, 3 left.
    static final int[] DX = {0, 1, 0, -1};
    static final int[] DY = {-1, 0, 1, 0};

    record Snake(String name, int[][] body, int dir, boolean alive) {}

    /** The fields that this bot reads, of every type of message. */
    record Message(String type, String name, String hint, int width, int height, int[][] foods, List<Snake> snakes) {}

    /** Called once a tick. Edit this: it heads for the oldest food, and looks out for nothing. */
    static int move(Message state, Snake me) {
        int[] head = me.body()[0];
        int[] food = state.foods().length > 0 ? state.foods()[0] : head;
        return Stream.of(0, 1, 2, 3)
                .filter(way -> way != (me.dir() + 2) % 4)
                .min(Comparator.comparingInt(
                        way -> Math.abs(head[0] + DX[way] - food[0]) + Math.abs(head[1] + DY[way] - food[1])))
                .orElse(me.dir());
    }

    private final Gson gson = new Gson();
    private final StringBuilder received = new StringBuilder();
    private final CompletableFuture<String> ending = new CompletableFuture<>();
    private final String name;

    Bot(String name) {
        this.name = name;
    }

    @Override
    public void onOpen(WebSocket server) {
        send(server, Map.of("type", "join", "username", name));
        server.request(1);
    }

    @Override
    public CompletionStage<?> onText(WebSocket server, CharSequence part, boolean last) {
        received.append(part); // a long message comes in parts
        if (last) {
            handle(server, gson.fromJson(received.toString(), Message.class));
            received.setLength(0);
        }
        server.request(1);
        return null;
    }

    @Override
    public CompletionStage<?> onClose(WebSocket server, int code, String reason) {
        ending.complete("The server closed the connection.");
        return null;
    }

    @Override
    public void onError(WebSocket server, Throwable error) {
        error.printStackTrace();
        ending.complete("The bot stopped: " + error);
    }

    private void handle(WebSocket server, Message message) {
        switch (message.type()) {
            case "joined" -> System.out.println("Playing as " + name);
            case "error" -> ending.complete("The server says: " + message.hint());
            case "death" -> {
                if (message.name().equals(name)) send(server, Map.of("type", "respawn"));
            }
            case "state" -> message.snakes().stream()
                    .filter(snake -> snake.name().equals(name) && snake.alive())
                    .forEach(me -> send(server, Map.of("type", "turn", "dir", move(message, me))));
            default -> {}
        }
    }

    private void send(WebSocket server, Map<String, Object> message) {
        server.sendText(gson.toJson(message), true).join();
    }

    public static void main(String[] args) {
        String address = args.length > 0 ? args[0] : "{{ADDRESS}}";
        Bot bot = new Bot(args.length > 1 ? args[1] : "{{NAME}}");
        try {
            HttpClient.newHttpClient().newWebSocketBuilder().buildAsync(URI.create(address), bot).join();
            System.err.println(bot.ending.join());
        } catch (CompletionException error) {
            System.err.println("Cannot reach " + address + ". Is the server running? (" + error.getCause() + ")");
        }
        System.exit(1);
    }
}
