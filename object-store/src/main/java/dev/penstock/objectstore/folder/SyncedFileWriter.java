package dev.penstock.objectstore.folder;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.penstock.objectstore.access.ObjectStoreException;
import dev.penstock.objectstore.transfer.AllOrNothingWriter;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;

/** Writes a new file in place. Small writes are gathered, and large ones go straight to the channel. */
final class SyncedFileWriter extends AllOrNothingWriter {
    private static final int GATHERED_BYTES = 32 * 1024;

    /** The step that follows the sync of a file's bytes, and makes its name last. */
    @FunctionalInterface
    interface Naming {
        void run() throws IOException;
    }

    private final LocalFile file;
    private final Naming naming;
    private final FileChannel channel;
    private final byte[] gathered = new byte[GATHERED_BYTES];
    private int gatheredLength;

    private SyncedFileWriter(LocalFile file, Naming naming, FileChannel channel) {
        super(file.location());
        this.file = file;
        this.naming = naming;
        this.channel = channel;
    }

    static SyncedFileWriter create(LocalFile file) throws ObjectStoreException {
        return create(file, () -> sync(folderOf(file.path())));
    }

    static SyncedFileWriter create(LocalFile file, Naming naming) throws ObjectStoreException {
        try {
            createDurably(folderOf(file.path()));
            return new SyncedFileWriter(file, naming, FileChannel.open(file.path(), CREATE_NEW, WRITE));
        } catch (IOException e) {
            throw file.unavailable("write", e);
        }
    }

    @Override
    protected void append(byte[] source, int offset, int length) throws ObjectStoreException {
        if (length > gathered.length - gatheredLength) {
            writeGathered();
        }
        if (length >= gathered.length) {
            writeToChannel(source, offset, length);
        } else {
            System.arraycopy(source, offset, gathered, gatheredLength, length);
            gatheredLength += length;
        }
    }

    @Override
    protected void commit() throws ObjectStoreException {
        writeGathered();
        try (channel) {
            channel.force(true);
            naming.run();
        } catch (IOException e) {
            throw file.unavailable("save", e);
        }
    }

    @Override
    protected void discard() throws ObjectStoreException {
        try (channel) {
            Files.deleteIfExists(file.path());
        } catch (IOException e) {
            throw file.unavailable("discard", e);
        }
    }

    private void writeGathered() throws ObjectStoreException {
        writeToChannel(gathered, 0, gatheredLength);
        gatheredLength = 0;
    }

    private void writeToChannel(byte[] source, int offset, int length) throws ObjectStoreException {
        try {
            int written = 0;
            while (written < length) {
                int slice = Math.min(length - written, LocalFile.MAX_BYTES_PER_CALL);
                written += channel.write(ByteBuffer.wrap(source, offset + written, slice));
            }
        } catch (IOException e) {
            throw file.unavailable("write", e);
        }
    }

    /** Synchronized, so that no writer can finish in a folder that another has made and not yet synced. */
    static synchronized void createDurably(Path folder) throws IOException {
        if (!Files.isDirectory(folder)) {
            createDurably(folderOf(folder));
            Files.createDirectories(folder);
            sync(folderOf(folder));
        }
    }

    static void sync(Path folder) throws IOException {
        try (FileChannel entries = FileChannel.open(folder)) {
            entries.force(true);
        }
    }

    static Path folderOf(Path path) {
        return Objects.requireNonNullElse(path.getParent(), path);
    }
}
