package dev.penstock.notifier.delivery;

import org.jspecify.annotations.Nullable;

/**
 * A listener's health and backlog.
 *
 * @param error null when healthy, otherwise one sentence for an operator
 * @param backlog messages waiting on the queue, the consumer group's lag, files still being written, or {@link
 *     #UNKNOWN_BACKLOG}
 */
public record ListenerStatus(@Nullable String error, long backlog) {
    public static final long UNKNOWN_BACKLOG = -1;
}
