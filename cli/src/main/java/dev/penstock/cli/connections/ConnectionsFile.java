package dev.penstock.cli.connections;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFilePermission;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Parses the user's file of named connections, in SnowSQL's config format. Errors never quote a value, which may be a
 * secret.
 */
public final class ConnectionsFile {
    private static final Pattern SECTION = Pattern.compile("\\[connections\\.([\\w.-]+)]");
    private static final Pattern SETTING = Pattern.compile("(\\w+)\\s*=\\s*(?:\"(.*)\"|'(.*)'|(.*))");

    private enum Key {
        URL,
        USERNAME,
        PASSWORD,
        TOKEN,
        PRIVATE_KEY_PATH,
        DBNAME,
        SCHEMANAME,
        CA_FILE;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    private final Path file;
    private final Path home;
    private final Map<String, Map<Key, String>> sections = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    public ConnectionsFile(Path file, Path home) throws IOException {
        this.file = file;
        this.home = home;
        if (!Files.exists(file)) {
            throw new IOException("There is no file " + file + ", where connections are named.");
        }
        read(new String(Files.readAllBytes(file), UTF_8)
                .replace("\uFEFF", "")
                .lines()
                .toList());
        if (sections.values().stream()
                .anyMatch(keys -> keys.containsKey(Key.PASSWORD) || keys.containsKey(Key.TOKEN))) {
            requirePrivate();
        }
    }

    public NamedConnection named(String name) throws IOException {
        Map<Key, String> keys = sections.get(name);
        if (keys == null) {
            throw new IOException(file + " has no [connections." + name + "]."
                    + (sections.isEmpty() ? "" : " It has " + String.join(", ", sections.keySet()) + "."));
        }
        String subject = "Connection " + name + " in " + file;
        if (Stream.of(Key.PASSWORD, Key.TOKEN, Key.PRIVATE_KEY_PATH)
                        .filter(keys::containsKey)
                        .count()
                > 1) {
            throw new IOException(subject + " may have only one of password, token and private_key_path.");
        }
        if (!keys.containsKey(Key.URL)) {
            throw new IOException(subject + " needs a url.");
        }
        try {
            return new NamedConnection(
                    new URI(keys.get(Key.URL)),
                    keys.get(Key.USERNAME),
                    keys.get(Key.PASSWORD),
                    keys.get(Key.TOKEN),
                    path(keys.get(Key.PRIVATE_KEY_PATH)),
                    keys.get(Key.DBNAME),
                    keys.get(Key.SCHEMANAME),
                    path(keys.get(Key.CA_FILE)));
        } catch (URISyntaxException e) {
            throw new IOException(subject + " needs a url like http://host:8470.", e);
        }
    }

    private void read(List<String> lines) throws IOException {
        Map<Key, String> keys = null;
        for (int index = 0; index < lines.size(); index++) {
            String line = lines.get(index).strip();
            String where = file + ":" + (index + 1) + ": ";
            Matcher section = SECTION.matcher(line);
            Matcher setting = SETTING.matcher(line);
            if (section.matches()) {
                keys = new EnumMap<>(Key.class);
                if (sections.put(section.group(1), keys) != null) {
                    throw new IOException(where + line + " is stated twice.");
                }
            } else if (keys != null && setting.matches()) {
                add(setting, keys, where);
            } else if (!line.isEmpty() && !line.startsWith("#") && !line.startsWith(";")) {
                throw new IOException(where + "Expected [connections.NAME], and below it lines of key = value.");
            }
        }
    }

    private static void add(Matcher setting, Map<Key, String> keys, String where) throws IOException {
        Key key = Stream.of(Key.values())
                .filter(known -> known.name().equalsIgnoreCase(setting.group(1)))
                .findFirst()
                .orElseThrow(() -> new IOException(where + "Unknown key " + setting.group(1) + ". The keys are "
                        + Stream.of(Key.values()).map(Key::toString).collect(Collectors.joining(", ")) + "."));
        String value = setting.group(setting.group(2) != null ? 2 : setting.group(3) != null ? 3 : 4);
        if (keys.put(key, value) != null) {
            throw new IOException(where + key + " is stated twice.");
        }
    }

    private void requirePrivate() throws IOException {
        PosixFileAttributeView view = Files.getFileAttributeView(file, PosixFileAttributeView.class);
        if (view != null
                && !Collections.disjoint(
                        view.readAttributes().permissions(),
                        List.of(PosixFilePermission.GROUP_READ, PosixFilePermission.OTHERS_READ))) {
            throw new IOException(file + " holds a secret, and others may read it. Run chmod 600 on it.");
        }
    }

    private @Nullable Path path(@Nullable String written) {
        if (written == null) {
            return null;
        }
        return written.startsWith("~/") ? home.resolve(written.substring(2)) : file.resolveSibling(written);
    }
}
