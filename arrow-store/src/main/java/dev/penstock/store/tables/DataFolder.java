package dev.penstock.store.tables;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.penstock.objectstore.folder.FolderStore;
import dev.penstock.store.catalog.StoreException;
import dev.penstock.store.segments.Warehouse;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HashMap;
import java.util.Map;

/** The folder that holds a node's catalog and segments, locked against other processes. */
public final class DataFolder implements AutoCloseable {
    private static final int FORMAT_VERSION = 1;
    /** On POSIX, closing any channel to a file drops the process's lock on it, so a second must never be opened. */
    private static final Map<Path, FileChannel> LOCKED = new HashMap<>();

    private final Path path;
    private final FileChannel format;

    private DataFolder(Path path, FileChannel format) {
        this.path = path;
        this.format = format;
    }

    /** Opens the folder, creating it if need be. A new one is closed to other users, who have not logged in. */
    public static DataFolder open(Path path) {
        try {
            if (Files.notExists(path)) {
                Files.setPosixFilePermissions(
                        Files.createDirectories(path), PosixFilePermissions.fromString("rwx------"));
            }
            return openLocked(path.toRealPath());
        } catch (IOException e) {
            throw new StoreException("The data folder " + path + " cannot be opened: " + e, e);
        }
    }

    /** Where the catalog of a data folder is, if it has been used. */
    public static Path catalogFile(Path folder) {
        return folder.resolve("catalog.db");
    }

    public Path path() {
        return path;
    }

    public Warehouse warehouse() {
        return new Warehouse(
                new FolderStore(), path.resolve("tables").toString().substring(1) + "/");
    }

    @Override
    public void close() {
        try {
            format.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static synchronized DataFolder openLocked(Path folder) throws IOException {
        LOCKED.values().removeIf(channel -> !channel.isOpen());
        if (LOCKED.containsKey(folder)) {
            throw inUse(folder);
        }
        FileChannel format = FileChannel.open(
                folder.resolve("format-version"),
                StandardOpenOption.CREATE,
                StandardOpenOption.READ,
                StandardOpenOption.WRITE);
        try {
            if (format.tryLock() == null) {
                throw inUse(folder);
            }
            checkVersion(format, folder);
        } catch (IOException | RuntimeException e) {
            format.close();
            throw e;
        }
        LOCKED.put(folder, format);
        return new DataFolder(folder, format);
    }

    private static StoreException inUse(Path folder) {
        return new StoreException("The data folder " + folder + " is in use by another Penstock."
                + " Stop that one, or reach it with --url or --config.");
    }

    private static void checkVersion(FileChannel format, Path folder) throws IOException {
        ByteBuffer content = ByteBuffer.allocate(16);
        format.read(content);
        String version = UTF_8.decode(content.flip()).toString().strip();
        if (version.isEmpty()) {
            format.write(UTF_8.encode(FORMAT_VERSION + "\n"));
            format.force(true);
        } else if (!version.equals(String.valueOf(FORMAT_VERSION))) {
            throw StoreException.newerFormat("The data folder " + folder, version, FORMAT_VERSION);
        }
    }
}
