package dev.penstock.service.statements.control;

import dev.penstock.store.history.LoadStatus;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One answer of EXPLAIN FILE.
 *
 * @param status a {@link LoadStatus} or a {@link Verdict}
 */
record FileExplanation(Enum<?> status, @Nullable Instant at, String explanation) {
    /** The statuses of a file that has no line in the history, from the most relevant to the least. */
    enum Verdict {
        CHANGED,
        PAUSED,
        NOT_YET_SEEN,
        OLDER_THAN_PIPE,
        NOT_FOUND,
        PIPE_STOPPED,
        PATTERN_MISSED,
        NOT_DATA,
        OUTSIDE_LOCATION
    }

    FileExplanation(Verdict verdict, String explanation) {
        this(verdict, null, explanation);
    }

    FileExplanation and(String more) {
        return more.isEmpty() ? this : new FileExplanation(status, at, explanation + " " + more);
    }

    /** The sort key of this answer; lower is more relevant. */
    int rank() {
        return status instanceof Verdict verdict ? List.of(Verdict.values()).indexOf(verdict) : -1;
    }
}
