package dev.penstock.service.pipes.tasks;

import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** When a task runs: at a fixed interval, or by a cron expression. */
public sealed interface Schedule permits Schedule.Every, CronSchedule {
    /**
     * The first time that is due after {@code now}. Times that have passed are left out.
     *
     * @param previous the last time that was due, or when the task was resumed
     */
    Optional<Instant> next(Instant previous, Instant now);

    /** Parses the value of SCHEDULE, or throws an {@link IllegalArgumentException} whose message is for users. */
    static Schedule parse(String text) {
        List<String> words = List.of(text.strip().split("\\s+", -1));
        if (words.size() > 1
                && words.get(0).equalsIgnoreCase("USING")
                && words.get(1).equalsIgnoreCase("CRON")) {
            return CronSchedule.of(words.subList(2, words.size()));
        }
        Matcher interval = Every.FORM.matcher(text.strip());
        if (!interval.matches()) {
            throw new IllegalArgumentException(
                    "It takes an interval such as '30 SECONDS', '5 MINUTES' or '2 HOURS', or 'USING CRON 0 6 * * * UTC'.");
        }
        ChronoUnit unit = switch (Character.toUpperCase(interval.group(2).charAt(0))) {
            case 'S' -> ChronoUnit.SECONDS;
            case 'M' -> ChronoUnit.MINUTES;
            default -> ChronoUnit.HOURS;
        };
        return new Every(Duration.of(Long.parseLong(interval.group(1)), unit));
    }

    record Every(Duration interval) implements Schedule {
        private static final Pattern FORM =
                Pattern.compile("(?i)([1-9][0-9]{0,5})\\s*(S|SECONDS?|M|MINUTES?|H|HOURS?)");

        @Override
        public Optional<Instant> next(Instant previous, Instant now) {
            long passed = Math.max(0, Duration.between(previous, now).dividedBy(interval));
            return Optional.of(previous.plus(interval.multipliedBy(passed + 1)));
        }
    }
}
