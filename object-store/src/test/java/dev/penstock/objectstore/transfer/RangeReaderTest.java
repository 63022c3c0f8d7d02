package dev.penstock.objectstore.transfer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.penstock.objectstore.access.ByteRange;
import dev.penstock.objectstore.access.Location;
import dev.penstock.objectstore.access.ObjectStoreException;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class RangeReaderTest {
    private static final Location FILE = Location.parse("s3://bucket/file");
    private static final int PART = 100;

    private final byte[] content = new byte[200 * PART];
    private final List<ByteRange> whole = List.of(new ByteRange(0, content.length));
    private final AtomicInteger requests = new AtomicInteger();

    RangeReaderTest() {
        new Random(1).nextBytes(content);
    }

    static IntStream seeds() {
        return IntStream.range(0, 50);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void anyRangesComeInOrderHoweverMuchMemoryThereIs(int seed) throws IOException {
        Random random = new Random(seed);
        List<ByteRange> ranges = new ArrayList<>();
        var expected = new ByteArrayOutputStream();
        for (int count = random.nextInt(8); count > 0; count--) {
            int offset = random.nextBoolean() ? 0 : random.nextInt(content.length);
            int length = random.nextInt(1 + (content.length - offset) / (1 + random.nextInt(50)));
            ranges.add(new ByteRange(offset, length));
            expected.write(content, offset, length);
        }
        Memory memory = new Memory(random.nextInt(20));
        var read = new ByteArrayOutputStream();

        try (RangeReader reader = new RangeReader(FILE, this::open, ranges, memory)
                .startingWith(open(0, content.length), content.length)) {
            byte[] piece = new byte[3 * PART];
            for (int count = 0; count >= 0; count = reader.read(piece, 0, 1 + random.nextInt(piece.length))) {
                read.write(piece, 0, count);
                memory.available = random.nextInt(20) > 0;
            }
        }

        assertThat(read.toByteArray()).isEqualTo(expected.toByteArray());
        memory.assertAllGivenBack();
    }

    @Test
    void partsAreFetchedSideBySide() throws IOException {
        CountDownLatch inFlight = new CountDownLatch(8);
        RangeReader.Source answeringOnlyEight = (offset, length) -> {
            inFlight.countDown();
            waitFor(inFlight);
            return open(offset, length);
        };

        assertThat(new RangeReader(FILE, answeringOnlyEight, whole, new Memory(32)))
                .hasBinaryContent(content);
    }

    @Test
    void withoutMemoryARangeTakesOneRequest() {
        assertThat(new RangeReader(FILE, this::open, whole, new Memory(0))).hasBinaryContent(content);
        assertThat(requests).hasValue(1);
    }

    @Test
    void aPartThatStallsIsAskedForAgain() {
        AtomicBoolean stalled = new AtomicBoolean();
        RangeReader.Source stallingOnce = (offset, length) -> {
            if (offset == 50 * PART && !stalled.getAndSet(true)) {
                waitFor(new CountDownLatch(1));
            }
            return open(offset, length);
        };

        assertThat(new RangeReader(FILE, stallingOnce, whole, new Memory(32))).hasBinaryContent(content);
        assertThat(stalled).isTrue();
    }

    @Test
    void aVersionThatChangesFailsTheReadAtThatPart() throws IOException {
        RangeReader.Source overwritten = (offset, length) -> {
            if (offset + length > 50 * PART) {
                throw new ObjectStoreException.Changed(FILE);
            }
            return open(offset, length);
        };

        try (RangeReader reader = new RangeReader(FILE, overwritten, whole, new Memory(32))) {
            assertThat(reader.readNBytes(50 * PART)).isEqualTo(Arrays.copyOf(content, 50 * PART));
            assertThatThrownBy(reader::read).isInstanceOf(ObjectStoreException.Changed.class);
        }
    }

    @Test
    void anInterruptEndsTheWaitAndClosingEndsEveryRequest() throws IOException {
        AtomicInteger hanging = new AtomicInteger();
        RangeReader.Source silentAfterTheStart = (offset, length) -> {
            if (offset > 0) {
                hanging.incrementAndGet();
                try {
                    waitFor(new CountDownLatch(1));
                } finally {
                    hanging.decrementAndGet();
                }
            }
            return open(offset, length);
        };
        Memory memory = new Memory(4);

        try (RangeReader reader = new RangeReader(FILE, silentAfterTheStart, whole, memory)) {
            reader.skipNBytes(PART);
            await().until(() -> hanging.get() == 4);
            Thread.currentThread().interrupt();
            assertThatThrownBy(reader::read).hasMessageContaining("interrupted");
            assertThat(Thread.interrupted()).isTrue();
        }

        memory.assertAllGivenBack();
        await().until(() -> hanging.get() == 0);
    }

    private InputStream open(long offset, long length) {
        requests.incrementAndGet();
        return new ByteArrayInputStream(content, (int) offset, (int) length);
    }

    private static void waitFor(CountDownLatch latch) throws InterruptedIOException {
        try {
            latch.await();
        } catch (InterruptedException e) {
            throw new InterruptedIOException();
        }
    }

    /** Lends a few buffers, and overwrites each that comes back as reusable, as its next user would. */
    private static final class Memory implements ReadAheadMemory {
        private final int buffers;
        private final Semaphore free;
        boolean available = true;

        Memory(int buffers) {
            this.buffers = buffers;
            this.free = new Semaphore(buffers);
        }

        void assertAllGivenBack() {
            assertThat(free.availablePermits()).isEqualTo(buffers);
        }

        @Override
        public int partBytes() {
            return PART;
        }

        @Override
        public boolean isAvailable() {
            return available;
        }

        @Override
        public Buffer tryTake(int length) {
            byte[] bytes = new byte[PART];
            return !free.tryAcquire()
                    ? null
                    : new Buffer() {
                        @Override
                        public byte[] bytes() {
                            return bytes;
                        }

                        @Override
                        public void release(boolean reusable) {
                            Arrays.fill(bytes, 0, reusable ? PART : 0, (byte) 0);
                            free.release();
                        }
                    };
        }
    }
}
