package dev.penstock.service.pipes.tasks;

import com.cronutils.model.definition.CronDefinitionBuilder;
import com.cronutils.model.time.ExecutionTime;
import com.cronutils.parser.CronParser;
import dev.penstock.expressions.names.Suggestions;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.time.zone.ZoneOffsetTransition;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * A cron expression in a time zone. When the clocks change, a schedule for every hour keeps its pace. Any other is due
 * once for a local time that is repeated, and late by the length of the gap for one that is left out.
 */
final class CronSchedule implements Schedule {
    private static final int FIELDS = 5;

    /** Snowflake's dialect: the five usual fields, and L for the last day or weekday of a month. */
    private static final CronParser PARSER = new CronParser(CronDefinitionBuilder.defineCron()
            .withMinutes()
            .withValidRange(0, 59)
            .withStrictRange()
            .and()
            .withHours()
            .withValidRange(0, 23)
            .withStrictRange()
            .and()
            .withDayOfMonth()
            .withValidRange(1, 31)
            .supportsL()
            .withStrictRange()
            .and()
            .withMonth()
            .withValidRange(1, 12)
            .withStrictRange()
            .and()
            .withDayOfWeek()
            .withValidRange(0, 7)
            .withMondayDoWValue(1)
            .withIntMapping(7, 0)
            .supportsL()
            .withStrictRange()
            .and()
            .instance());

    private final ExecutionTime times;
    private final ZoneId zone;
    private final boolean everyHour;

    private CronSchedule(ExecutionTime times, ZoneId zone, boolean everyHour) {
        this.times = times;
        this.zone = zone;
        this.everyHour = everyHour;
    }

    /** Parses the words after USING CRON. */
    static CronSchedule of(List<String> words) {
        if (words.size() != FIELDS + 1) {
            throw new IllegalArgumentException(
                    "USING CRON takes the minute, hour, day of the month, month and day of the week, and then a time zone,"
                            + " as in 'USING CRON 0 6 * * MON-FRI Europe/Paris'.");
        }
        ExecutionTime times;
        try {
            // The library reads SUN as 7, from which no range can start.
            String fields = String.join(" ", words.subList(0, FIELDS)).replaceAll("(?i)SUN-", "0-");
            times = ExecutionTime.forCron(PARSER.parse(fields).validate());
        } catch (RuntimeException e) {
            throw new IllegalArgumentException("The cron expression cannot be read: " + e.getMessage(), e);
        }
        CronSchedule schedule = new CronSchedule(
                times, zone(words.get(FIELDS)), Set.of("*", "*/1", "0-23").contains(words.get(1)));
        if (schedule.nextLocal(LocalDateTime.now(schedule.zone)).isEmpty()) {
            throw new IllegalArgumentException("The cron expression names a day that never comes.");
        }
        return schedule;
    }

    @Override
    public Optional<Instant> next(Instant previous, Instant now) {
        return everyHour ? nextOnTheClock(now, zone.getRules().getOffset(now)) : nextOncePerLocalTime(now);
    }

    /** The next time at which a clock on the wall matches, however often it shows that time. */
    private Optional<Instant> nextOnTheClock(Instant after, ZoneOffset offset) {
        return nextLocal(LocalDateTime.ofInstant(after, offset))
                .map(local -> local.toInstant(offset))
                .flatMap(next -> {
                    ZoneOffsetTransition change = zone.getRules().nextTransition(after.plusSeconds(1));
                    ZoneOffset offsetNow = zone.getRules().getOffset(after.plusSeconds(1));
                    if (!offsetNow.equals(offset)) {
                        return nextOnTheClock(after, offsetNow);
                    }
                    return change == null || change.getInstant().isAfter(next)
                            ? Optional.of(next)
                            : nextOnTheClock(change.getInstant().minusSeconds(1), change.getOffsetAfter());
                });
    }

    private Optional<Instant> nextOncePerLocalTime(Instant after) {
        Optional<LocalDateTime> local = nextLocal(LocalDateTime.ofInstant(after, zone));
        while (local.isPresent() && !local.get().atZone(zone).toInstant().isAfter(after)) {
            local = nextLocal(local.get());
        }
        return local.map(time -> time.atZone(zone).toInstant());
    }

    /** Asks the library in UTC, which has no changes of the clocks, so that only this class deals with those. */
    private Optional<LocalDateTime> nextLocal(LocalDateTime after) {
        return times.nextExecution(after.truncatedTo(ChronoUnit.SECONDS).atZone(ZoneOffset.UTC))
                .map(ZonedDateTime::toLocalDateTime);
    }

    private static ZoneId zone(String name) {
        Set<String> known = ZoneId.getAvailableZoneIds();
        return known.stream()
                .filter(name::equalsIgnoreCase)
                .findFirst()
                .map(ZoneId::of)
                .orElseThrow(() -> new IllegalArgumentException(name
                        + " is not a time zone such as UTC or Europe/Paris." + Suggestions.didYouMean(name, known)));
    }
}
