import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Reads the command's arguments. There is nothing here that you need to change. */
record Arguments(String url, String name, String secret) {
    private static final String USAGE = """
            Usage: mvn -q compile exec:java -Dexec.args="[ADDRESS] [NAME] [SECRET]"
            ADDRESS is a host, host:port, host:port/ROOM, or the URL of a room.""";

    static Arguments read(String[] args, String usualAddress, String usualName) {
        for (String word : args) {
            if (word.equals("--help") || word.equals("-h")) {
                System.out.println(USAGE);
                System.exit(0);
            }
            if (word.startsWith("-")) {
                System.err.println("There is no option " + word + ".\n" + USAGE);
                System.exit(1);
            }
        }
        List<String> given = new ArrayList<>(List.of(args));
        boolean hasAddress = !given.isEmpty() && given.get(0).matches(".*[.:/].*|localhost");
        String address = hasAddress ? given.remove(0) : usualAddress;
        String name = given.isEmpty() ? usualName : given.remove(0);
        String secret = given.isEmpty() ? Objects.toString(System.getenv("SNAKEHALL_SECRET"), "") : given.remove(0);
        if (secret.isEmpty()) secret = SecretFile.keptSecret(name);
        return new Arguments(websocketUrl(address), name, secret);
    }

    /** Turns any address of a room into the URL of its WebSocket. */
    private static String websocketUrl(String address) {
        String url = address.replaceFirst("/*([?#].*)?$", "");
        if (!url.contains("://")) {
            url = url.replaceFirst("^([^/]+)/([^/]+)$", "$1/ws/$2");
            boolean hasPort = url.matches("[^/]*:\\d+(/.*)?");
            url = "ws://" + (hasPort ? url : url.replaceFirst("^[^/]*", "$0:9001"));
        }
        url = url.replaceFirst("^http", "ws");
        String roomPage = "(.*://.*)/(?:ws|play|watch)/([^/]+)";
        if (url.matches(roomPage)) return url.replaceFirst(roomPage, "$1/ws/$2");
        return url + "/ws/{{ROOM}}"; // a proxy may serve the hall under a path
    }
}
