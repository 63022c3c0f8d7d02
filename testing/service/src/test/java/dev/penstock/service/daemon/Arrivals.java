package dev.penstock.service.daemon;

import static dev.penstock.service.fixture.Penstock.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.service.fixture.Penstock;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;

/** Lands files of one row each, with the ids 0, 1, 2 and so on, until it is closed. */
final class Arrivals implements AutoCloseable {
    private final Penstock penstock;
    private final AtomicInteger landed = new AtomicInteger();
    private final CountDownLatch closed = new CountDownLatch(1);
    private final FutureTask<Void> landing = new FutureTask<>(this::land);

    Arrivals(Penstock penstock) {
        this.penstock = penstock;
        new Thread(landing, "arrivals").start();
    }

    void awaitMore(int files) {
        int enough = landed.get() + files;
        eventually(() -> assertThat(landed).hasValueGreaterThanOrEqualTo(enough));
    }

    Integer[] ids() {
        return IntStream.range(0, landed.get()).boxed().toArray(Integer[]::new);
    }

    @Override
    public void close() {
        closed.countDown();
        assertThat(landing).succeedsWithin(Duration.ofSeconds(30));
    }

    private Void land() throws IOException, InterruptedException {
        while (!closed.await(10, TimeUnit.MILLISECONDS)) {
            penstock.land(landed + ".csv", landed + ",x");
            landed.incrementAndGet();
        }
        return null;
    }
}
