package dev.penstock.store.location;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.SecureRandom;
import java.util.HexFormat;

/** Small files that only their owner may read. */
public final class PrivateFiles {

    private static final int SECRET_BYTES = 32;

    private PrivateFiles() {}

    /** The secret in a file, which is made on first use. The caller holds the data folder's lock. */
    public static String readOrCreateSecret(Path file) throws IOException {
        if (!Files.exists(file)) {
            write(file, newSecret());
        }
        return read(file);
    }

    public static String newSecret() {
        byte[] secret = new byte[SECRET_BYTES];
        new SecureRandom().nextBytes(secret);
        return HexFormat.of().formatHex(secret);
    }

    /** Leaves a folder that exists as it is. */
    static Path createFolder(Path folder) throws IOException {
        if (Files.notExists(folder)) {
            Files.setPosixFilePermissions(
                    Files.createDirectories(folder), PosixFilePermissions.fromString("rwx------"));
        }
        return folder;
    }

    public static String read(Path file) throws IOException {
        return Files.readString(file).strip();
    }

    /** Replaces a file in one step, durably. */
    public static void write(Path file, String line) throws IOException {
        // A temporary file has mode 0600 from the start.
        Path unfinished = Files.createTempFile(file.getParent(), ".", ".tmp");
        Files.writeString(unfinished, line + "\n", StandardOpenOption.WRITE, StandardOpenOption.SYNC);
        Files.move(unfinished, file, StandardCopyOption.ATOMIC_MOVE);
        try (FileChannel folder = FileChannel.open(file.getParent())) {
            folder.force(true);
        }
    }
}
