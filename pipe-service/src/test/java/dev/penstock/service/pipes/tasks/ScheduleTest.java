package dev.penstock.service.pipes.tasks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.Random;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ScheduleTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            10 M                                        | 2026-01-01T00:00Z | 2026-01-01T00:10Z 2026-01-01T00:20Z
            1 minutes                                   | 2026-01-01T00:00Z | 2026-01-01T00:01Z
            2h                                          | 2026-01-01T00:00Z | 2026-01-01T02:00Z
            USING CRON 0 0 * * * UTC                    | 2026-01-01T00:00Z | 2026-01-02T00:00Z 2026-01-03T00:00Z
            using cron 0 9-10 * * SUN america/new_york  | 2026-01-01T00:00Z | 2026-01-04T14:00Z 2026-01-04T15:00Z 2026-01-11T14:00Z
            USING CRON 0 0 * * 0 UTC                    | 2026-01-01T00:00Z | 2026-01-04T00:00Z 2026-01-11T00:00Z
            USING CRON 0 0 * * MON-FRI UTC              | 2026-01-01T00:00Z | 2026-01-02T00:00Z 2026-01-05T00:00Z
            USING CRON 0 0 * * SUN-TUE UTC              | 2026-01-01T00:00Z | 2026-01-04T00:00Z 2026-01-05T00:00Z 2026-01-06T00:00Z 2026-01-11T00:00Z
            USING CRON 0 0 L * * UTC                    | 2026-01-01T00:00Z | 2026-01-31T00:00Z 2026-02-28T00:00Z
            USING CRON 0 0 * * 5L UTC                   | 2026-01-01T00:00Z | 2026-01-30T00:00Z 2026-02-27T00:00Z
            USING CRON 0 0 13 * FRI UTC                 | 2026-01-08T00:00Z | 2026-01-09T00:00Z 2026-01-13T00:00Z 2026-01-16T00:00Z
            USING CRON 0 0 29 FEB * UTC                 | 2026-01-01T00:00Z | 2028-02-29T00:00Z
            USING CRON 0 0 1 */4 * UTC                  | 2026-01-01T00:00Z | 2026-05-01T00:00Z 2026-09-01T00:00Z 2027-01-01T00:00Z
            USING CRON 30 2 * * * Europe/Paris          | 2026-03-28T12:00Z | 2026-03-29T01:30Z 2026-03-30T00:30Z
            USING CRON 30 2 * * * Europe/Paris          | 2026-10-24T12:00Z | 2026-10-25T00:30Z 2026-10-26T01:30Z
            USING CRON */30 * * * * Europe/Paris        | 2026-10-25T00:00Z | 2026-10-25T00:30Z 2026-10-25T01:00Z 2026-10-25T01:30Z 2026-10-25T02:00Z
            USING CRON */30 * * * * Europe/Paris        | 2026-03-29T00:00Z | 2026-03-29T00:30Z 2026-03-29T01:00Z 2026-03-29T01:30Z
            """)
    void givesTheseTimesInTurn(String text, OffsetDateTime start, String expected) {
        Schedule schedule = Schedule.parse(text);
        Instant time = start.toInstant();
        for (String next : expected.split(" ", -1)) {
            time = schedule.next(time, time.plusMillis(20)).orElseThrow();
            assertThat(time).isEqualTo(OffsetDateTime.parse(next).toInstant());
        }
    }

    @Test
    void anIntervalKeepsItsPaceAndLeavesOutWhatWasMissed() {
        assertThat(Schedule.parse("10 SECONDS").next(Instant.ofEpochSecond(3), Instant.ofEpochSecond(1000)))
                .contains(Instant.ofEpochSecond(1003));
    }

    @Test
    void cronAgreesWithTryingEachHour() {
        Random random = new Random(16);
        for (int round = 0; round < 200; round++) {
            int hourStep = 1 + random.nextInt(12);
            int day = random.nextBoolean() ? 0 : 1 + random.nextInt(31);
            int firstWeekday = random.nextInt(7);
            int lastWeekday = random.nextBoolean() ? -1 : firstWeekday + random.nextInt(7 - firstWeekday);
            String weekdays = lastWeekday < 0
                    ? "*"
                    : firstWeekday == lastWeekday ? "" + firstWeekday : firstWeekday + "-" + lastWeekday;
            String text = "USING CRON 0 */%d %s * %s UTC".formatted(hourStep, day == 0 ? "*" : day, weekdays);
            Predicate<ZonedDateTime> onWeekday = time -> time.getDayOfWeek().getValue() % 7 >= firstWeekday
                    && time.getDayOfWeek().getValue() % 7 <= lastWeekday;
            Instant start = Instant.ofEpochSecond(1_800_000_000L + 3600L * random.nextInt(20_000));
            Instant expected = Stream.iterate(start.atZone(ZoneOffset.UTC), time -> time.plusHours(1))
                    .skip(1)
                    .filter(time -> time.getHour() % hourStep == 0)
                    .filter(time ->
                            (day == 0 && lastWeekday < 0) || time.getDayOfMonth() == day || onWeekday.test(time))
                    .findFirst()
                    .orElseThrow()
                    .toInstant();
            assertThat(Schedule.parse(text).next(start, start))
                    .as("%s after %s", text, start)
                    .contains(expected);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            0 MINUTE                           | It takes an interval
            1 DAY                              | It takes an interval
            USING CRON 0 0 * * *               | and then a time zone
            USING CRON 61 0 * * * UTC          | cannot be read
            USING CRON 0 0 30 2 * UTC          | never comes
            USING CRON 0 0 * * * Europe/Pariss | Did you mean Europe/Paris?
            """)
    void refusesWithTheCause(String text, String cause) {
        assertThatThrownBy(() -> Schedule.parse(text))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining(cause);
    }
}
