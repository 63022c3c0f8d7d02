package dev.penstock.notifier.delivery;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;

/** An inbox that remembers what it is given, and can be made to fail or block. */
public final class RecordingInbox implements Inbox {
    private final List<Delivery> offered = new CopyOnWriteArrayList<>();
    private final List<Delivery> stored = new CopyOnWriteArrayList<>();
    private volatile CountDownLatch gate = new CountDownLatch(0);
    private volatile boolean failing;

    public static ConditionFactory eventually() {
        return Awaitility.await().pollInterval(Duration.ofMillis(10)).atMost(Duration.ofSeconds(40));
    }

    public static void awaitTrouble(Listener listener, String part) {
        eventually().untilAsserted(() -> assertThat(listener.status().error()).contains(part));
    }

    @Override
    public void store(Delivery delivery) throws IOException {
        offered.add(delivery);
        try {
            gate.await();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException();
        }
        if (failing) {
            throw new IOException("No space left on device");
        }
        stored.add(delivery);
    }

    public void block() {
        gate = new CountDownLatch(1);
    }

    public void fail() {
        failing = true;
    }

    public void recover() {
        failing = false;
        gate.countDown();
    }

    public List<Delivery> offered() {
        return List.copyOf(offered);
    }

    public Delivery stored() {
        return Delivery.merge(List.copyOf(stored));
    }

    public List<String> urls() {
        return stored().arrivals().stream().map(Arrival::url).toList();
    }

    public void awaitOffers(int count) {
        eventually().until(() -> offered.size() >= count);
    }

    public void awaitArrivals(int count) {
        eventually().until(() -> stored().arrivals().size() >= count);
    }
}
