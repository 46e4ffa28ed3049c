import com.google.gson.Gson;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.WebSocket;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.LinkedBlockingQueue;

/** Talks to the server. There is nothing here that you need to change. */
class Connection implements WebSocket.Listener {
    /** The fields that this bot reads, of every type of message but a state. */
    record Message(
            String type, String name, String code, String hint, String cause, String id, int rank, boolean sitting_out) {}

    private static final String SITTING_OUT = "Your bot sent no move in time, so it sits out. Its games count when it answers.";
    private static final String WRONG_SECRET = "If the name is yours, give its secret after it, or save that secret in";
    private static final String ENDED = "{\"type\": \"error\", \"code\": \"shutting_down\"}";
    private static final HttpClient CLIENT = HttpClient.newHttpClient();
    private final Gson gson = new Gson();
    private final StringBuilder received = new StringBuilder();
    private final BlockingQueue<String> inbox = new LinkedBlockingQueue<>();
    private WebSocket server;

    /** [ADDRESS] [NAME] [SECRET] */
    static void play(String[] args, String usualAddress, String usualName) throws InterruptedException {
        List<String> given = new ArrayList<>(List.of(args));
        if (given.isEmpty() || !given.get(0).matches(".*[.:/].*|localhost")) given.add(0, usualAddress);
        if (given.size() < 2) given.add(usualName);
        given.add(Objects.toString(System.getenv("SNAKEHALL_SECRET"), ""));
        if (given.get(2).isEmpty()) given.set(2, SecretFile.keptSecret(given.get(1)));
        String url = websocketUrl(given.get(0));
        for (boolean returning = false; ; returning = true) {
            Connection connection = new Connection();
            try {
                connection.server = CLIENT.newWebSocketBuilder().buildAsync(reachable(url), connection).get();
            } catch (Exception error) {
                if (!returning) quit("Cannot reach " + url + ". Is the server running? (" + error + ")");
            }
            if (connection.server != null) {
                connection.send(Map.of("type", "join", "username", given.get(1), "secret", given.get(2)));
                connection.follow(given.get(1), returning);
                connection.server.abort();
                System.out.println("The connection has ended. Trying again...");
            }
            Thread.sleep(1000);
        }
    }

    private static String websocketUrl(String address) {
        String url = address.contains("://") ? address.replaceFirst("^http", "ws") : "ws://" + address;
        url = url.replaceFirst("/+$", "").replaceFirst("/(play|watch)/", "/ws/");
        if (address.matches("[^:/]+")) url += ":9001";
        return url.contains("/ws/") ? url : url + "/ws/{{ROOM}}";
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
        String newest = null;
        boolean joined = false;
        boolean sittingOut = false;
        while (true) {
            String text = inbox.take();
            Message message = gson.fromJson(text, Message.class);
            switch (message.type()) {
                case "state" -> newest = joined ? text : null;
                case "joined" -> {
                    joined = true;
                    System.out.println("Playing as " + name);
                }
                case "death" -> {
                    if (!message.name().equals(name)) break;
                    System.out.println("You died: " + message.cause());
                    send(Map.of("type", "respawn"));
                }
                case "game_over" -> {
                    System.out.println("Game over: place " + message.rank() + " in " + message.id());
                    if (message.sitting_out() && !sittingOut) System.out.println(SITTING_OUT);
                    sittingOut = message.sitting_out();
                }
                case "error" -> {
                    if (message.code().matches("shutting_down|timed_out" + (returning ? "|name_taken" : ""))) return;
                    if (message.code().equals("wrong_secret"))
                        quit("The server says: " + message.hint() + "\n" + WRONG_SECRET + " " + SecretFile.pathOf(name));
                    quit("The server says: " + message.hint());
                }
                default -> {}
            }
            if (newest == null || !inbox.isEmpty()) continue;
            Bot.State state = gson.fromJson(newest, Bot.State.class);
            for (Bot.Snake me : state.snakes()) {
                if (me.name().equals(name) && me.alive())
                    send(Map.of("type", "turn", "dir", Bot.move(state, me), "tick", state.tick()));
            }
            newest = null;
        }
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
        inbox.add(ENDED);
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
