package dev.penstock.objectstore.folder;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.jna.LastErrorException;
import com.sun.jna.Library;
import com.sun.jna.Native;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Asks Linux whether any process has a file open for writing, by taking a read lease and releasing it at once. The
 * kernel grants the lease only if there is no writer, whatever its user or container. See "Leases" in fcntl(2).
 */
final class OpenWriters {
    sealed interface Answer {}

    record None() implements Answer {}

    record Some() implements Answer {}

    record Unknown(String reason) implements Answer {}

    /** The file systems on which a lease is conclusive. On NFS, SMB or FUSE, a writer may be on another machine. */
    private static final Set<String> LOCAL_FILE_SYSTEMS = Set.of(
            "bcachefs",
            "btrfs",
            "exfat",
            "ext2",
            "ext3",
            "ext4",
            "f2fs",
            "jfs",
            "ntfs3",
            "overlay",
            "ramfs",
            "tmpfs",
            "vfat",
            "xfs",
            "zfs");

    /** Cached, because finding a file system's type reads the whole mount table. */
    private static final Map<Object, String> TYPES_BY_DEVICE = new ConcurrentHashMap<>();

    private static final int O_RDONLY_NONBLOCK_CLOEXEC = 0x80800;
    private static final int F_SETSIG = 10;
    private static final int F_SETLEASE = 1024;
    private static final int F_RDLCK = 0;
    private static final int SIGURG = 23;
    private static final int EAGAIN = 11;
    private static final int EACCES = 13;

    private interface LibC extends Library {
        LibC INSTANCE = load();

        int open(byte[] path, int flags) throws LastErrorException;

        int fcntl(int descriptor, int command, int argument) throws LastErrorException;

        int close(int descriptor);
    }

    private OpenWriters() {}

    static Answer of(Path file) {
        if (!System.getProperty("os.name").equals("Linux")) {
            return new Unknown("only Linux tells that");
        }
        try {
            String type = fileSystemOf(file);
            return LOCAL_FILE_SYSTEMS.contains(type)
                    ? tryLease(file)
                    : new Unknown("a file system of the type " + type + " does not tell");
        } catch (IOException e) {
            return new Unknown(e.toString());
        } catch (LastErrorException e) {
            return switch (e.getErrorCode()) {
                case EAGAIN -> new Some();
                case EACCES ->
                    new Unknown("it is another user's. Run Penstock as that user, or with the capability CAP_LEASE");
                default -> new Unknown(String.valueOf(e.getMessage()));
            };
        }
    }

    private static Answer tryLease(Path file) {
        int descriptor = LibC.INSTANCE.open((file + "\0").getBytes(UTF_8), O_RDONLY_NONBLOCK_CLOEXEC);
        try {
            // Opening for write during the lease signals this process. SIGURG is ignored; the default SIGIO would kill
            // it.
            LibC.INSTANCE.fcntl(descriptor, F_SETSIG, SIGURG);
            LibC.INSTANCE.fcntl(descriptor, F_SETLEASE, F_RDLCK);
            return new None();
        } finally {
            LibC.INSTANCE.close(descriptor);
        }
    }

    private static String fileSystemOf(Path file) throws IOException {
        Object device = Files.getAttribute(file, "unix:dev");
        String type = TYPES_BY_DEVICE.get(device);
        if (type == null) {
            type = Files.getFileStore(file).type();
            TYPES_BY_DEVICE.put(device, type);
        }
        return type;
    }

    private static LibC load() {
        // JNA would otherwise unpack its library in the user's home.
        System.getProperties().putIfAbsent("jna.tmpdir", System.getProperty("java.io.tmpdir"));
        return Native.load("c", LibC.class);
    }
}
