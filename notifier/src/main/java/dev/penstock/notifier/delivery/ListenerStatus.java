package dev.penstock.notifier.delivery;

import org.jspecify.annotations.Nullable;

/**
 * How a listener is doing.
 *
 * @param trouble null when healthy, otherwise one sentence for an operator
 * @param backlog messages waiting on the queue, the consumer group's lag, files yet to stand still, or {@link
 *     #UNKNOWN_BACKLOG}
 */
public record ListenerStatus(@Nullable String trouble, long backlog) {
    public static final long UNKNOWN_BACKLOG = -1;
}
