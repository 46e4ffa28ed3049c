import com.google.gson.Gson;
import com.google.gson.JsonObject;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.WebSocket;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;

/** Talks to the server. There is nothing here that you need to change. */
class Connection implements WebSocket.Listener {
    private record Rules(String edges, boolean bodies_collide) {}

    private record SentSnake(int id, String name, List<int[]> body, int dir, Integer health, boolean alive) {
        Snake toSnake() {
            return new Snake(id, name, cells(body), Direction.values()[dir], health);
        }
    }

    private record State(
            int tick, int width, int height, List<int[]> foods, List<int[]> hazards, List<SentSnake> snakes) {}

    private static final String SITTING_OUT = "Your bot sent no move in time, so it sits out. Its games count when it answers.";
    private static final String WRONG_SECRET = "If the name is yours, give its secret after it, or save that secret in";
    private static final String ENDED = "{\"type\": \"error\", \"code\": \"shutting_down\"}";
    // After this much silence the bot pings the server. After as much again, it connects anew.
    private static final Duration PATIENCE = Duration.ofSeconds(15);
    private static final HttpClient CLIENT = HttpClient.newHttpClient();
    private final Gson gson = new Gson();
    private final StringBuilder received = new StringBuilder();
    private final BlockingQueue<String> inbox = new LinkedBlockingQueue<>();
    private WebSocket server;

    static void play(String[] args, String usualAddress, String usualName) throws InterruptedException {
        Arguments given = Arguments.read(args, usualAddress, usualName);
        String url = given.url();
        for (boolean returning = false; ; returning = true) {
            Connection connection = new Connection();
            try {
                connection.server = CLIENT.newWebSocketBuilder()
                        .connectTimeout(PATIENCE)
                        .buildAsync(reachable(url), connection)
                        .get();
            } catch (Exception error) {
                if (!returning) quit("Cannot reach " + url + ". Is the server running? (" + error + ")");
            }
            if (connection.server != null) {
                connection.send(Map.of(
                        "type", "join", "username", given.name(), "secret", given.secret(), "returning", returning));
                connection.follow(given.name(), returning);
                connection.server.abort();
                System.out.println("The connection has ended. Trying again...");
            }
            Thread.sleep(1000);
        }
    }

    /** Java tries only the first address of a name. */
    private static URI reachable(String url) throws Exception {
        URI uri = new URI(url);
        InetAddress[] addresses = InetAddress.getAllByName(uri.getHost());
        for (int n = 0; n < addresses.length && uri.getScheme().equals("ws") && uri.getPort() > 0; n++) {
            try (Socket probe = new Socket(addresses[n], uri.getPort())) {
                String host = addresses[n].getHostAddress();
                return n == 0 ? uri : new URI("ws", null, host, uri.getPort(), uri.getPath(), null, null);
            } catch (java.io.IOException refused) {
                continue;
            }
        }
        return uri;
    }

    /** Reads all that has come before it answers, so a slow move gets the newest state. */
    private void follow(String name, boolean returning) throws InterruptedException {
        String room = "";
        Rules rules = null;
        Integer myId = null;
        String myName = null;
        JsonObject newest = null;
        int firstTick = 0;
        boolean wasSittingOut = false;
        while (true) {
            JsonObject message = gson.fromJson(nextMessage(), JsonObject.class);
            switch (field(message, "type")) {
                case "hello" -> {
                    room = field(message, "room");
                    String game = field(message, "game");
                    if (!game.equals("snake")) quit("The room " + room + " plays " + game + ", and not snake.");
                    rules = gson.fromJson(message.get("rules"), Rules.class);
                }
                case "joined" -> {
                    myId = message.get("id").getAsInt();
                    myName = field(message, "name");
                    System.out.println("Playing as " + myName + " in " + room);
                }
                case "state" -> newest = myId == null ? null : message;
                case "death" -> {
                    if (!field(message, "name").equals(myName)) break;
                    System.out.println("You " + deathWords(field(message, "cause")) + ".");
                    send(Map.of("type", "respawn"));
                }
                case "game_start" -> {
                    firstTick = message.get("first_tick").getAsInt();
                    newest = null;
                }
                case "game_over" -> {
                    System.out.println("Game over: place " + field(message, "rank") + " in " + field(message, "id"));
                    boolean sittingOut = message.has("sitting_out") && message.get("sitting_out").getAsBoolean();
                    if (sittingOut && !wasSittingOut) System.out.println(SITTING_OUT);
                    wasSittingOut = sittingOut;
                }
                case "error" -> {
                    String code = field(message, "code");
                    if (code.equals("shutting_down") || code.equals("timed_out")) return;
                    if (code.equals("name_taken") && returning) return; // our last connection may still hold it
                    String words = "The server says: " + field(message, "hint");
                    if (code.equals("wrong_secret")) words += "\n" + WRONG_SECRET + " " + SecretFile.pathOf(name);
                    quit(words);
                }
                default -> {}
            }
            if (newest == null || !inbox.isEmpty()) continue;
            answer(gson.fromJson(newest, State.class), rules, myId, firstTick);
            newest = null;
        }
    }

    private String nextMessage() throws InterruptedException {
        String text = inbox.poll(PATIENCE.toSeconds(), TimeUnit.SECONDS);
        if (text != null) return text;
        send(Map.of("type", "ping"));
        text = inbox.poll(PATIENCE.toSeconds(), TimeUnit.SECONDS);
        return text != null ? text : ENDED;
    }

    /** Sends the turn that move chooses. If move fails, it shows why and sends nothing. */
    private void answer(State state, Rules rules, int myId, int firstTick) {
        List<Snake> living = state.snakes().stream().filter(SentSnake::alive).map(SentSnake::toSnake).toList();
        Snake me = living.stream().filter(snake -> snake.id() == myId).findAny().orElse(null);
        if (me == null) return;
        List<Snake> others = living.stream().filter(snake -> snake != me).toList();
        boolean wraps = "wrap".equals(rules.edges());
        List<Cell> foods = cells(state.foods());
        List<Cell> hazards = state.hazards() == null ? List.of() : cells(state.hazards());
        int tick = state.tick() - firstTick;
        Game game = new Game(
                tick, state.width(), state.height(), wraps, rules.bodies_collide(), foods, hazards, me, others);
        Direction direction = Failures.moveOrShow(game);
        if (direction != null) send(Map.of("type", "turn", "dir", direction.ordinal(), "tick", state.tick()));
    }

    private static List<Cell> cells(List<int[]> pairs) {
        return pairs.stream().map(pair -> new Cell(pair[0], pair[1])).toList();
    }

    private static String field(JsonObject message, String key) {
        return message.has(key) ? message.get(key).getAsString() : "";
    }

    private static String deathWords(String cause) {
        return switch (cause) {
            case "wall" -> "hit the wall";
            case "self" -> "bit your own tail";
            case "snake" -> "ran into another snake";
            case "head-on" -> "crashed head-on";
            case "no-room" -> "found no room on the board";
            case "hunger" -> "went too long without food";
            case "hazard" -> "ran out of health in a hazard";
            default -> "died (" + cause + ")";
        };
    }

    @Override
    public CompletionStage<?> onText(WebSocket socket, CharSequence part, boolean last) {
        received.append(part); // a long message comes in parts
        if (last) {
            inbox.add(received.toString());
            received.setLength(0);
        }
        socket.request(1);
        return null;
    }

    @Override
    public CompletionStage<?> onClose(WebSocket socket, int code, String reason) {
        socket.sendClose(WebSocket.NORMAL_CLOSURE, "").whenComplete((sent, failure) -> inbox.add(ENDED));
        return null;
    }

    @Override
    public void onError(WebSocket socket, Throwable error) {
        inbox.add(ENDED);
    }

    private void send(Map<String, Object> message) {
        server.sendText(gson.toJson(message), true).handle((sent, failure) -> failure == null || inbox.add(ENDED)).join();
    }

    private static void quit(String reason) {
        System.err.println(reason);
        System.exit(1);
    }
}
