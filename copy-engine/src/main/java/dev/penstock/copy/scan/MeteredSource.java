package dev.penstock.copy.scan;

import dev.penstock.copy.workers.ReadRate;
import dev.penstock.objectstore.access.ObjectInfo;
import dev.penstock.objectstore.access.ObjectStore;
import dev.penstock.objectstore.access.ObjectStream;
import java.io.IOException;
import java.util.Optional;
import org.apache.commons.io.function.IOSupplier;

/** A stage's store as one reader uses it, with every wait for it counted in that reader's {@link ReadRate}. */
public record MeteredSource(ObjectStore store, ReadRate rate) {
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
