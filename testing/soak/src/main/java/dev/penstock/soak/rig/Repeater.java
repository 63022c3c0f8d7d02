package dev.penstock.soak.rig;

import java.util.concurrent.CompletableFuture;

/** Repeats a step on a thread of its own until it is closed. A step that throws ends it, as a fault of the run. */
public final class Repeater implements AutoCloseable {
    private final CompletableFuture<Void> ended;
    private volatile boolean closed;

    public interface Step {
        void run() throws Exception;
    }

    public Repeater(String name, Report report, Step step) {
        ended = CompletableFuture.runAsync(
                () -> {
                    try {
                        while (!closed) {
                            step.run();
                        }
                    } catch (Exception e) {
                        report.fault("The " + name + " stopped: " + e);
                    }
                },
                task -> new Thread(task, name).start());
    }

    /** Lets the present step finish. */
    @Override
    public void close() {
        closed = true;
        ended.join();
    }
}
