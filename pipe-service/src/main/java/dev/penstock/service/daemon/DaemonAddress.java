package dev.penstock.service.daemon;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Optional;

/** Reads the URL that a running daemon writes into its data folder, for clients on the same machine. */
public final class DaemonAddress {
    private DaemonAddress() {}

    public static Optional<URI> of(Path dataFolder) throws IOException {
        try {
            return Optional.of(URI.create(Files.readString(file(dataFolder)).strip()));
        } catch (NoSuchFileException e) {
            return Optional.empty();
        }
    }

    static Path file(Path dataFolder) {
        return dataFolder.resolve("server.url");
    }
}
