package dev.penstock.expressions.text;

import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;

/**
 * A zone's offset at a wall-clock time, remembering the period for which the last answer holds. A time that a change
 * of the clocks skips or repeats takes the offset from before the change, as in {@code java.time}.
 */
final class ZoneClock {
    private final ZoneRules rules;
    private long periodStart;
    private long periodEnd;
    private int periodOffset;

    ZoneClock(ZoneId zone) {
        rules = zone.getRules();
    }

    int offsetSeconds(long wallSeconds) {
        return wallSeconds >= periodStart && wallSeconds < periodEnd ? periodOffset : lookUp(wallSeconds);
    }

    private int lookUp(long wallSeconds) {
        LocalDateTime wall = LocalDateTime.ofEpochSecond(wallSeconds, 0, ZoneOffset.UTC);
        ZoneOffset offset = rules.getOffset(wall);
        if (rules.getTransition(wall) == null) {
            Instant instant = wall.toInstant(offset);
            ZoneOffsetTransition previous = rules.previousTransition(instant.plusSeconds(1));
            ZoneOffsetTransition next = rules.nextTransition(instant);
            periodStart = previous == null ? Long.MIN_VALUE : takesEffect(previous);
            periodEnd = next == null ? Long.MAX_VALUE : takesEffect(next);
            periodOffset = offset.getTotalSeconds();
        }
        return offset.getTotalSeconds();
    }

    /** The first wall-clock second past those that the change skips or repeats. */
    private static long takesEffect(ZoneOffsetTransition change) {
        return change.toEpochSecond()
                + Math.max(
                        change.getOffsetBefore().getTotalSeconds(),
                        change.getOffsetAfter().getTotalSeconds());
    }
}
