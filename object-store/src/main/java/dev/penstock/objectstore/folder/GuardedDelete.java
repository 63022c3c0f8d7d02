package dev.penstock.objectstore.folder;

import static dev.penstock.objectstore.folder.DurableFolders.folderOf;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.penstock.objectstore.access.ObjectInfo;
import dev.penstock.objectstore.access.ObjectStoreException;
import dev.penstock.objectstore.access.ObjectStoreException.Changed;
import dev.penstock.objectstore.access.ObjectStoreException.Unfinished;
import dev.penstock.objectstore.access.ObjectStoreException.Unguarded;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.CRC32;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Deletes a file only if it is unchanged. A file system has no conditional delete, so the file is first renamed to a
 * hidden name, where no new writer can reach it, and checked there. If it is not the expected version, it is renamed
 * back.
 *
 * <p>The hidden name has the real name and a hash of the expected ETag, so that a listing can recover after a crash.
 *
 * @param writtenInPlace whether other programs may write to the files, rather than only replace them whole
 */
record GuardedDelete(Disk disk, boolean writtenInPlace) {
    private static final Logger LOG = LoggerFactory.getLogger(GuardedDelete.class);
    private static final String PREFIX = ".purge-";
    private static final Pattern HIDDEN =
            Pattern.compile(Pattern.quote(PREFIX) + "(?<hash>[0-9a-f]{8})[0-9a-f]{8}-(?<name>.+)", Pattern.DOTALL);

    static boolean isHidden(String name) {
        return name.startsWith(PREFIX) && HIDDEN.matcher(name).matches();
    }

    void delete(LocalFile file, String etag) throws ObjectStoreException {
        if (file.currentVersion().isEmpty()) {
            return;
        }
        try {
            requireDeletable(file, hash(etag));
            Path hidden = file.path()
                    .resolveSibling(PREFIX + hash(etag)
                            + HexFormat.of()
                                    .toHexDigits(ThreadLocalRandom.current().nextInt()) + "-"
                            + file.path().getFileName());
            if (new LocalFile(file.location(), hidden).isTooLong()) {
                throw new Unguarded("its name is too long for the prefix under which it would be checked.");
            }
            disk.rename(file.path(), hidden);
            deleteOrRestore(file, hidden, hash(etag));
        } catch (NoSuchFileException alreadyGone) {
            // Another delete, or a listing, has dealt with it.
        } catch (ObjectStoreException e) {
            throw e;
        } catch (IOException e) {
            throw file.unavailable("delete", e);
        }
    }

    /** Completes an interrupted delete whose hidden file a listing found. Returns the file if it was restored. */
    Optional<LocalFile> recover(LocalFile folder, Path hidden) {
        Matcher parts = HIDDEN.matcher(hidden.getFileName().toString());
        if (!parts.matches()) {
            return Optional.empty();
        }
        String name = parts.group("name");
        LocalFile file = new LocalFile(folder.location().append(name), hidden.resolveSibling(name));
        try {
            deleteOrRestore(file, hidden, parts.group("hash"));
        } catch (ObjectStoreException restored) {
            return Optional.of(file);
        } catch (NoSuchFileException alreadyGone) {
            // The delete that hid it was still running.
        } catch (IOException e) {
            LOG.warn("{}", file.unavailable("finish deleting", e).getMessage());
        }
        return Optional.empty();
    }

    private void deleteOrRestore(LocalFile file, Path hidden, String hash) throws IOException {
        try {
            // The sync also gives a writer that resolved the name just before the rename time to finish opening it.
            disk.syncFolder(folderOf(hidden));
            requireDeletable(new LocalFile(file.location(), hidden), hash);
        } catch (IOException e) {
            restore(file, hidden);
            throw e;
        }
        disk.delete(hidden);
    }

    /** Writers are checked first, so that one which closes the file between the two checks is seen by the second. */
    private void requireDeletable(LocalFile file, String hash) throws IOException {
        OpenWriters.Answer writers = writtenInPlace ? OpenWriters.of(file.path()) : new OpenWriters.None();
        ObjectInfo version = file.currentVersion()
                .orElseThrow(() -> new NoSuchFileException(file.path().toString()));
        if (!hash(version.etag()).equals(hash)) {
            throw new Changed(file.location());
        }
        if (writers instanceof OpenWriters.Some) {
            throw new Unfinished(file.location(), "A program has it open for writing.");
        }
        if (writers instanceof OpenWriters.Unknown unknown) {
            throw new Unguarded(
                    "Penstock cannot tell whether a program has it open for writing: " + unknown.reason() + ".");
        }
    }

    private void restore(LocalFile file, Path hidden) throws IOException {
        try {
            disk.renameIfAbsent(hidden, file.path());
        } catch (FileAlreadyExistsException taken) {
            if (!Files.isSameFile(hidden, file.path())) {
                throw new IOException(
                        "a newer file has its name, so it is kept as " + hidden.getFileName()
                                + " until that one is gone",
                        taken);
            }
            disk.delete(hidden);
        }
    }

    private static String hash(String etag) {
        CRC32 crc = new CRC32();
        crc.update(etag.getBytes(UTF_8));
        return HexFormat.of().toHexDigits((int) crc.getValue());
    }
}
