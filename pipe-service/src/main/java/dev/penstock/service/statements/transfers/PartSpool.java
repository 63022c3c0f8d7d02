package dev.penstock.service.statements.transfers;

import dev.penstock.objectstore.transfer.PartWriter;
import dev.penstock.store.cancellation.Cancellation;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.UUID;
import java.util.concurrent.Semaphore;
import org.apache.commons.io.function.IOSupplier;

/**
 * Buffers each part of an upload on disk before passing it to a bucket's writer. That writer holds a part in memory, so
 * clients that stalled in the middle of one could otherwise fill the heap.
 */
final class PartSpool extends OutputStream {
    private static final Semaphore PARTS_IN_MEMORY = new Semaphore(4, true);

    private final OutputStream bucket;
    private final FileChannel part;

    PartSpool(OutputStream bucket, Path scratchFolder) throws IOException {
        this.bucket = bucket;
        this.part = FileChannel.open(
                scratchFolder.resolve("upload-" + UUID.randomUUID()),
                StandardOpenOption.CREATE_NEW,
                StandardOpenOption.READ,
                StandardOpenOption.WRITE,
                StandardOpenOption.DELETE_ON_CLOSE);
    }

    @Override
    public void write(int value) throws IOException {
        write(new byte[] {(byte) value}, 0, 1);
    }

    @Override
    public void write(byte[] source, int offset, int length) throws IOException {
        for (int end = offset + length, next = offset; next < end; ) {
            int room = PartWriter.PART_BYTES - (int) part.position();
            next += part.write(ByteBuffer.wrap(source, next, Math.min(room, end - next)));
            if (part.position() == PartWriter.PART_BYTES) {
                handOver(() -> {
                    bucket.flush();
                    return true;
                });
            }
        }
    }

    /** Copies the buffered bytes to the bucket's writer, and then runs {@code send}, which makes it upload them. */
    boolean handOver(IOSupplier<Boolean> send) throws IOException {
        try {
            PARTS_IN_MEMORY.acquire();
        } catch (InterruptedException e) {
            throw Cancellation.interrupted();
        }
        try {
            Channels.newInputStream(part.position(0)).transferTo(bucket);
            part.truncate(0);
            return send.get();
        } finally {
            PARTS_IN_MEMORY.release();
        }
    }

    @Override
    public void close() throws IOException {
        part.close();
    }
}
