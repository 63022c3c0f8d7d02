package dev.penstock.service.cli;

import java.lang.reflect.Proxy;
import java.util.List;
import java.util.concurrent.CountDownLatch;

/**
 * Waits for a signal to stop. Left to Java, it would end the process with a status that tells of failure; and a
 * shutdown hook that halted with 0 would leave the unpacked native libraries behind at each stop.
 */
final class StopSignals {
    private final CountDownLatch received = new CountDownLatch(1);

    /** The API is a supported one of {@code jdk.unsupported}, but naming it draws a warning that cannot be suppressed. */
    StopSignals() throws ReflectiveOperationException {
        Class<?> signal = Class.forName("sun.misc.Signal");
        Class<?> handler = Class.forName("sun.misc.SignalHandler");
        Object countDown = Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {handler}, (proxy, method, arguments) -> {
                    received.countDown();
                    return null;
                });
        for (String name : List.of("TERM", "INT", "HUP")) {
            signal.getMethod("handle", signal, handler)
                    .invoke(null, signal.getConstructor(String.class).newInstance(name), countDown);
        }
    }

    void await() throws InterruptedException {
        received.await();
    }
}
