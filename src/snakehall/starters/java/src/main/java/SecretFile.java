import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.Map;

/** Keeps a secret for each name, where `snakehall bot` and every starter look for it. */
class SecretFile {
    // A whole class may have copies of this project, so nobody owns this name.
    private static final String GUEST_NAME = "{{NAME}}";
    private static final boolean WINDOWS = System.getProperty("os.name").startsWith("Windows");

    /** Returns a path that any disk allows. Its number tells Ana from ana. */
    static Path pathOf(String name) {
        long number = 0;
        for (byte next : name.getBytes(StandardCharsets.UTF_8)) {
            number = (number * 257 + Byte.toUnsignedInt(next)) % 1_000_000_007;
        }
        String file = "%.32s_%s.txt".formatted(name.replaceAll("[^A-Za-z0-9-]", ""), number);
        Map<String, String> environment = System.getenv();
        String home = environment.getOrDefault(WINDOWS ? "USERPROFILE" : "HOME", System.getProperty("user.home"));
        String folder = environment.getOrDefault("SNAKEHALL_SECRETS_DIR", "");
        return folder.isEmpty() ? Path.of(home, ".snakehall", "secrets", file) : Path.of(folder, file);
    }

    /** Returns the name's secret, which is made the first time, and says where it is. */
    static String keptSecret(String name) {
        if (name.equals(GUEST_NAME)) {
            System.out.println("Anyone may use this name. To keep one for yourself, give it: see README.md.");
            return "";
        }
        Path path = pathOf(name);
        try {
            String secret = readOrMake(path);
            System.out.println("The secret of " + name + " is kept in " + path);
            return secret;
        } catch (IOException error) {
            System.out.println("Cannot keep a secret in " + path + " (" + error + ").");
            System.out.println("Anyone may take this name, unless you give a secret after it.");
            return "";
        }
    }

    private static String readOrMake(Path path) throws IOException {
        if (!Files.exists(path)) {
            Files.createDirectories(path.getParent());
            var ownerOnly = PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------"));
            if (WINDOWS) Files.createFile(path);
            else Files.createFile(path, ownerOnly);
        }
        String kept = Files.readString(path).strip();
        if (!kept.isEmpty()) return kept;
        byte[] random = new byte[6];
        new SecureRandom().nextBytes(random);
        String secret = HexFormat.of().formatHex(random);
        Files.writeString(path, secret + "\n");
        return secret;
    }
}
