package dev.penstock.soak.rig;

import java.time.Duration;
import java.util.concurrent.Callable;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionTimeoutException;

/** Waiting for a daemon to get somewhere. */
public final class Waits {
    private static final Duration PATIENCE = Duration.ofMinutes(20);
    private static final Duration POLL_EVERY = Duration.ofMillis(50);

    private Waits() {}

    /** Fails if the condition stays false for far longer than anything here should take. */
    public static void until(String awaited, Callable<Boolean> condition) {
        if (!within(PATIENCE, condition)) {
            throw new IllegalStateException("Gave up waiting for " + awaited + ".");
        }
    }

    /** Whether the condition came true in time. */
    public static boolean within(Duration patience, Callable<Boolean> condition) {
        try {
            Awaitility.await()
                    .pollInSameThread()
                    .dontCatchUncaughtExceptions()
                    .pollDelay(Duration.ZERO)
                    .pollInterval(POLL_EVERY)
                    .atMost(patience)
                    .until(condition);
            return true;
        } catch (ConditionTimeoutException e) {
            return false;
        }
    }
}
