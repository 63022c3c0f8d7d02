package dev.penstock.service.pipes;

import dev.penstock.store.definitions.Pipe;
import dev.penstock.store.definitions.QualifiedName;
import dev.penstock.store.queue.Backlog;
import dev.penstock.store.queue.QueuedFile;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * The status of one pipe.
 *
 * @param reason why it is held up or, if it runs, why it is slowed
 * @param unsentAlerts failed and held files that its error integration has yet to hear of
 * @param alertError why that is
 */
public record PipeStatus(
        Pipe pipe,
        PipeState state,
        @Nullable String reason,
        Backlog backlog,
        long failed,
        long held,
        long unsentAlerts,
        @Nullable String alertError) {
    public QualifiedName name() {
        return pipe.name();
    }

    /** How long the first file in its queue has waited. */
    public Duration lag() {
        QueuedFile oldest = backlog.oldest();
        Duration waited = oldest == null ? Duration.ZERO : Duration.between(oldest.arrived(), Instant.now());
        // An event's time is from another machine's clock, which may be ahead.
        return waited.isNegative() ? Duration.ZERO : waited;
    }

    public boolean isSlowed() {
        return state == PipeState.RUNNING && reason != null;
    }
}
