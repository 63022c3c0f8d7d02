package dev.penstock.expressions.text;

import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;

/**
 * Looks up a time zone's offset for a local time, and caches the period for which the last answer holds. A time in a
 * daylight-saving gap or overlap gets the offset from before the transition, as in {@code java.time}.
 */
final class ZoneOffsetCache {
    private final ZoneRules rules;
    private long periodStart;
    private long periodEnd;
    private int periodOffset;

    ZoneOffsetCache(ZoneId zone) {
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

    /** The first local second after the transition's gap or overlap. */
    private static long takesEffect(ZoneOffsetTransition change) {
        return change.toEpochSecond()
                + Math.max(
                        change.getOffsetBefore().getTotalSeconds(),
                        change.getOffsetAfter().getTotalSeconds());
    }
}
