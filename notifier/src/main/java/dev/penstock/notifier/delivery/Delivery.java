package dev.penstock.notifier.delivery;

import java.util.List;

/**
 * The contents of a batch of messages: file arrivals, unreadable messages, and counts of other events.
 *
 * @param otherEvents how many events brought no new data: deletes, tagging and the like
 */
public record Delivery(List<Arrival> arrivals, List<UnreadableMessage> unreadable, int testEvents, int otherEvents) {
    public Delivery {
        arrivals = List.copyOf(arrivals);
        unreadable = List.copyOf(unreadable);
    }

    public static Delivery of(List<Arrival> arrivals) {
        return new Delivery(arrivals, List.of(), 0, 0);
    }

    public static Delivery merge(List<Delivery> parts) {
        return new Delivery(
                parts.stream().flatMap(part -> part.arrivals.stream()).toList(),
                parts.stream().flatMap(part -> part.unreadable.stream()).toList(),
                parts.stream().mapToInt(Delivery::testEvents).sum(),
                parts.stream().mapToInt(Delivery::otherEvents).sum());
    }
}
