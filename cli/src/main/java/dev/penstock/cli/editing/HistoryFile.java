package dev.penstock.cli.editing;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.regex.Pattern;
import org.jline.reader.History;
import org.jline.reader.LineReader;
import org.jline.reader.impl.history.DefaultHistory;

/** The shell's history file, readable only by its owner. Input that may contain a secret is not written to it. */
final class HistoryFile {
    static final int MAX_ENTRIES = 2000;

    /**
     * Matches by keyword, since a statement with a typo does not parse. Any !define counts, as its value may be secret.
     */
    private static final Pattern SECRET = Pattern.compile(
            "(?i)credential|secret|passw|passphrase|master_key|aws_key|_token|token\\s*=|webhook_|[?&]sig=|://[^/\\s]*@|!def");

    private final History saved;

    HistoryFile(Path file, JLineTerminal jline) throws IOException {
        Files.createDirectories(
                file.toAbsolutePath().getParent(),
                PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
        Files.write(file, new byte[0], StandardOpenOption.CREATE, StandardOpenOption.APPEND);
        if (Files.isRegularFile(file)) {
            Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-------"));
        }
        // JLine takes a history's settings from a reader.
        this.saved = new DefaultHistory(jline.reader()
                .variable(LineReader.HISTORY_FILE, file)
                .variable(LineReader.HISTORY_SIZE, MAX_ENTRIES)
                .variable(LineReader.HISTORY_FILE_SIZE, MAX_ENTRIES)
                .build());
    }

    void copyTo(History recalled) {
        saved.forEach(entry -> recalled.add(entry.time(), entry.line()));
    }

    void add(String typed) {
        if (!typed.isBlank() && !SECRET.matcher(typed).find()) {
            saved.add(typed);
        }
    }
}
