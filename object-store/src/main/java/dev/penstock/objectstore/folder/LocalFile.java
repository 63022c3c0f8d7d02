package dev.penstock.objectstore.folder;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.penstock.objectstore.access.Location;
import dev.penstock.objectstore.access.ObjectInfo;
import dev.penstock.objectstore.access.ObjectStoreException;
import dev.penstock.objectstore.access.ObjectStoreException.Changed;
import dev.penstock.objectstore.access.ObjectStoreException.Unavailable;
import dev.penstock.objectstore.access.ObjectStoreException.Unreadable;
import java.io.IOException;
import java.nio.channels.ClosedByInterruptException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A location and the local path that it maps to. The file need not exist. */
record LocalFile(Location location, Path path) {
    /** Caps each read and write, because the JDK copies through a direct buffer of that size, cached per thread. */
    static final int MAX_BYTES_PER_CALL = 256 * 1024;

    private static final int MAX_NAME_BYTES = 255;
    private static final int MAX_PATH_BYTES = 4095;
    private static final Pattern ETAG = Pattern.compile("(\\p{XDigit}+)-(\\p{XDigit}{1,16})-\\p{XDigit}+");

    static LocalFile of(String key) throws Unreadable {
        return of(locate(key), "/" + key);
    }

    static LocalFile of(Location location, String path) throws Unreadable {
        try {
            return new LocalFile(location, Path.of(path));
        } catch (InvalidPathException e) {
            throw new Unreadable(location + " is not a valid path here: " + e.getReason() + ".", e);
        }
    }

    static Location locate(String key) {
        return new Location(Location.Scheme.FILE, "", key);
    }

    /** The file's version, or empty unless it is a regular file or a link to one. Costs one system call. */
    Optional<ObjectInfo> currentVersion() throws ObjectStoreException {
        try {
            BasicFileAttributes attributes = Files.readAttributes(path, BasicFileAttributes.class);
            return attributes.isRegularFile() ? Optional.of(version(attributes)) : Optional.empty();
        } catch (IOException e) {
            if (meansAbsent(e)) {
                return Optional.empty();
            }
            throw Files.isSymbolicLink(path) ? unreadable(e) : unavailable("read", e);
        }
    }

    void requireCurrent(ObjectInfo version) throws ObjectStoreException {
        if (currentVersion().filter(now -> now.etag().equals(version.etag())).isEmpty()) {
            throw new Changed(location());
        }
    }

    ObjectInfo version(BasicFileAttributes attributes) {
        FileTime modified = attributes.lastModifiedTime();
        String etag = Long.toHexString(attributes.size())
                + "-" + Long.toHexString(modified.to(TimeUnit.NANOSECONDS))
                + "-" + Integer.toHexString(Objects.hashCode(attributes.fileKey()));
        return new ObjectInfo(location.key(), attributes.size(), etag, modified.toInstant());
    }

    /** Compares size and modification time to the millisecond, which is what copying tools preserve. */
    static boolean isSameOrCopy(String etag, String other) {
        return sizeAndDate(etag).equals(sizeAndDate(other));
    }

    /**
     * Whether the failure means that the file does not exist. The JDK has no exception type for ENOTDIR or
     * ENAMETOOLONG, so those are checked here.
     */
    boolean meansAbsent(IOException failure) {
        if (failure instanceof NoSuchFileException || isTooLong()) {
            return true;
        }
        for (Path above = path.getParent(); above != null; above = above.getParent()) {
            if (Files.isRegularFile(above)) {
                return true;
            }
        }
        return false;
    }

    Unavailable unavailable(String action, IOException failure) {
        return new Unavailable("Cannot " + action + " " + location() + ": " + reason(failure) + ".", failure);
    }

    Unreadable unreadable(IOException failure) {
        return new Unreadable("Cannot read " + location() + ": " + reason(failure) + ".", failure);
    }

    boolean isTooLong() {
        return path.toString().getBytes(UTF_8).length > MAX_PATH_BYTES
                || Stream.of(path.toString().split("/", -1))
                        .anyMatch(name -> name.getBytes(UTF_8).length > MAX_NAME_BYTES);
    }

    private static String sizeAndDate(String etag) {
        Matcher parts = ETAG.matcher(etag);
        return parts.matches()
                ? parts.group(1) + "-" + TimeUnit.NANOSECONDS.toMillis(Long.parseUnsignedLong(parts.group(2), 16))
                : etag;
    }

    private static String reason(IOException failure) {
        if (failure instanceof ClosedByInterruptException) {
            return "the work was interrupted";
        } else if (failure instanceof AccessDeniedException) {
            return "permission is denied to the user that Penstock runs as";
        } else if (failure instanceof FileAlreadyExistsException taken) {
            return taken.getFile() + " is in the way";
        } else if (failure instanceof FileSystemException refused && refused.getReason() != null) {
            return refused.getReason();
        }
        return failure.toString();
    }
}
