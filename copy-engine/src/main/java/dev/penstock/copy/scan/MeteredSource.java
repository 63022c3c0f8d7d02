package dev.penstock.copy.scan;

import dev.penstock.copy.workers.MemoryAccount;
import dev.penstock.copy.workers.ReadRate;
import dev.penstock.copy.workers.Workers;
import dev.penstock.objectstore.access.ByteRange;
import dev.penstock.objectstore.access.ObjectInfo;
import dev.penstock.objectstore.access.ObjectStore;
import dev.penstock.objectstore.access.ObjectStream;
import dev.penstock.objectstore.transfer.RangeReader;
import dev.penstock.objectstore.transfer.ReadAheadMemory;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Optional;
import org.apache.commons.io.function.IOSupplier;
import org.apache.commons.io.input.ProxyInputStream;

/** A stage's store as one reader uses it, with every wait for it counted in that reader's {@link ReadRate}. */
public record MeteredSource(ObjectStore store, ReadRate rate, ReadAheadMemory readAhead) {
    /** A source that reads nothing ahead, for a reader that may want only the start of a file. */
    public MeteredSource(ObjectStore store, ReadRate rate) {
        this(store, rate, ReadAheadMemory.NONE);
    }

    public static MeteredSource readingAhead(ObjectStore store, MemoryAccount account, Workers workers) {
        return new MeteredSource(store, account.rate(), workers.readAhead(account, store));
    }

    /** Opens ranges of one version as a single stream. */
    public RangeReader open(ObjectInfo version, List<ByteRange> ranges) {
        // If-Match never holds for a missing or a weak ETag, so such a file can be read only from its first response.
        boolean canBePinned = !version.etag().isEmpty() && !version.etag().startsWith("W/");
        return new RangeReader(
                store.locate(version.key()),
                new Ranges(version),
                ranges,
                canBePinned ? readAhead : ReadAheadMemory.NONE);
    }

    public Optional<ObjectInfo> stat(String key) throws IOException {
        Optional<ObjectInfo> found = await(() -> store.stat(key));
        rate.endRequest();
        return found;
    }

    public ObjectStream open(String key) throws IOException {
        return new Metered(await(() -> store.open(key)));
    }

    public ObjectStream open(ObjectInfo version, long offset, long length) throws IOException {
        return new Metered(await(() -> store.open(version, offset, length)));
    }

    private <T> T await(IOSupplier<T> request) throws IOException {
        rate.beginWait();
        try {
            return request.get();
        } finally {
            rate.endWait(0);
        }
    }

    /** Bytes that are read ahead count as progress when they arrive, but their requests are no wait of the reader's. */
    private final class Ranges implements RangeReader.Source {
        private final ObjectInfo version;

        Ranges(ObjectInfo version) {
            this.version = version;
        }

        @Override
        public InputStream open(long offset, long length) throws IOException {
            return MeteredSource.this.open(version, offset, length);
        }

        @Override
        public InputStream openAhead(long offset, long length) throws IOException {
            return new ProxyInputStream(store.open(version, offset, length)) {
                @Override
                protected void afterRead(int count) {
                    rate.addProgress(Math.max(count, 0));
                }
            };
        }

        @Override
        public void beginWait() {
            rate.beginWait();
        }

        @Override
        public void endWait() {
            rate.endWait(0);
        }
    }

    private final class Metered extends ObjectStream {
        private final ObjectStream stream;

        Metered(ObjectStream stream) {
            this.stream = stream;
        }

        @Override
        public ObjectInfo version() {
            return stream.version();
        }

        @Override
        public int read(byte[] target, int offset, int length) throws IOException {
            int count = 0;
            rate.beginWait();
            try {
                count = stream.read(target, offset, length);
                return count;
            } finally {
                rate.endWait(Math.max(count, 0));
            }
        }

        @Override
        public int read() throws IOException {
            return await(stream::read);
        }

        @Override
        public void close() throws IOException {
            rate.endRequest();
            stream.close();
        }
    }
}
