package dev.penstock.store.location;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.penstock.store.catalog.Catalog;
import dev.penstock.store.catalog.StoreException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HashMap;
import java.util.Map;

/** A node's own folder, which by default holds its whole store. It is locked against other processes. */
public final class DataFolder implements AutoCloseable {
    private static final int FORMAT_VERSION = 1;
    /** What the {@link #formatFile} holds. */
    public static final String FORMAT_LINE = FORMAT_VERSION + "\n";
    /** On POSIX, closing any channel to a file drops the process's lock on it, so a second must never be opened. */
    private static final Map<Path, FileChannel> LOCKED = new HashMap<>();

    private final Path path;
    private final FileChannel format;

    private DataFolder(Path path, FileChannel format) {
        this.path = path;
        this.format = format;
    }

    /**
     * Opens the folder, creating it if need be. A new one is closed to other users of the machine, since its files
     * would bypass logins.
     */
    public static DataFolder open(Path path) {
        try {
            return openLocked(PrivateFiles.createFolder(path).toRealPath());
        } catch (IOException e) {
            throw unopenable(path, e);
        }
    }

    /** Where the catalog of a data folder is, if it has been used. */
    public static Path catalogFile(Path folder) {
        return folder.resolve("catalog.db");
    }

    public static Path formatFile(Path folder) {
        return folder.resolve("format-version");
    }

    public static Path tablesFolder(Path folder) {
        return folder.resolve(WarehouseRoot.TABLES);
    }

    public static Path stagesFolder(Path folder) {
        return folder.resolve(WarehouseRoot.STAGES);
    }

    public static Path secretKeyFile(Path folder) {
        return folder.resolve(WarehouseRoot.SECRET_KEY);
    }

    /** A backup holds this file until all the rest is on disk. */
    public static Path unfinishedMark(Path folder) {
        return folder.resolve("UNFINISHED-BACKUP");
    }

    public Path path() {
        return path;
    }

    Catalog openOwnCatalog() {
        requireOwnCatalog(path);
        return Catalog.sqlite(catalogFile(path));
    }

    /**
     * Marks the folder as belonging to a shared catalog. It is then refused without one, since a new, empty catalog
     * would load every file again.
     */
    public void noteSharedCatalog(String storeId) {
        try {
            PrivateFiles.write(sharedMark(path), storeId);
        } catch (IOException e) {
            throw unopenable(path, e);
        }
    }

    /** Refuses to start on another catalog while this folder's own has not been moved into it. */
    void requireNothingLeftBehind(String storeId) {
        try {
            if (Files.exists(catalogFile(path))
                    && !(Files.exists(sharedMark(path))
                            && PrivateFiles.read(sharedMark(path)).equals(storeId))) {
                throw mustBeMoved();
            }
        } catch (IOException e) {
            throw unopenable(path, e);
        }
    }

    StoreException mustBeMoved() {
        return new StoreException(
                "The data folder " + path
                        + " holds a store that is not in the config's catalog and warehouse. Run penstock move, or name another data-dir to start afresh.");
    }

    @Override
    public void close() {
        try {
            format.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Path sharedMark(Path folder) {
        return folder.resolve("shared-catalog");
    }

    /** The real path of a data folder that this release can read, whoever has it locked. */
    public static synchronized Path findReadable(Path path) {
        try {
            requireOwnCatalog(path);
            if (Files.notExists(catalogFile(path))) {
                throw new StoreException(
                        "There is no data folder at " + path + ". Name one with --config or --data-dir.");
            }
            Path folder = path.toRealPath();
            if (!isLockedHere(folder) && Files.exists(formatFile(folder))) {
                requireKnown(Files.readString(formatFile(folder)).strip(), folder);
            }
            return folder;
        } catch (IOException e) {
            throw unopenable(path, e);
        }
    }

    private static boolean isLockedHere(Path folder) {
        LOCKED.values().removeIf(channel -> !channel.isOpen());
        return LOCKED.containsKey(folder);
    }

    private static void requireFinished(Path folder) {
        if (Files.exists(unfinishedMark(folder))) {
            throw new StoreException("The folder " + folder
                    + " holds a backup that was never finished. Use another, and delete this one.");
        }
    }

    /** Refuses a folder that must not be opened with a SQLite catalog, not even a new one. */
    public static void requireOwnCatalog(Path folder) {
        requireFinished(folder);
        if (Files.exists(sharedMark(folder))) {
            throw new StoreException("The data folder " + folder
                    + " belongs to a catalog on PostgreSQL. Use a config that names that catalog. If a move broke off, run it again, or give it up by deleting "
                    + sharedMark(folder) + ".");
        }
        // With a new catalog, clean-up would take every segment for a stray.
        if (Files.exists(tablesFolder(folder)) && Files.notExists(catalogFile(folder))) {
            throw new StoreException("The data folder " + folder
                    + " has segments but no catalog. Restore it from a backup, or empty it to start afresh.");
        }
    }

    private static synchronized DataFolder openLocked(Path folder) throws IOException {
        if (isLockedHere(folder)) {
            throw inUse(folder);
        }
        requireFinished(folder);
        FileChannel format = FileChannel.open(
                formatFile(folder), StandardOpenOption.CREATE, StandardOpenOption.READ, StandardOpenOption.WRITE);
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

    private static StoreException unopenable(Path folder, IOException cause) {
        return new StoreException("The data folder " + folder + " cannot be opened: " + cause, cause);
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
            format.write(UTF_8.encode(FORMAT_LINE));
            format.force(true);
        }
        requireKnown(version, folder);
    }

    /** An empty version is that of a folder that is being made. */
    private static void requireKnown(String version, Path folder) {
        if (!version.isEmpty() && !version.equals(String.valueOf(FORMAT_VERSION))) {
            throw StoreException.newerFormat("The data folder " + folder, version, FORMAT_VERSION);
        }
    }
}
