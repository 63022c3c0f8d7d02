package dev.penstock.expressions.text;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.penstock.expressions.text.Fields.Parser;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.time.zone.ZoneOffsetTransition;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DatesAndTimesTest {
    private static final DateTimeFormat AUTO = DateTimeFormat.AUTO;

    private final Fields fields = new Fields();
    private final Random random = fields.random;
    private final Parser<Integer> dates = dates(DayOrder.UNKNOWN);
    private final Parser<Long> inUtc = timestamps(AUTO, 6, ZoneOffset.UTC);

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            uuuu-MM-dd HH:mm:ssxxx              | AUTO
            uuuu-MM-dd'T'HH:mm:ss.SSSSSSSSSXXX  | AUTO
            uuuu-M-d H:mm:ss.SSS xx             | AUTO
            uuuuMMdd'T'HHmmss.SSSSSSX           | AUTO
            uuuu/MM/dd hh:mm:ss a xxx           | AUTO
            dd.MM.uuuu HH:mmxxx                 | AUTO
            d-MMM-uuuu HH:mm:ss xx              | AUTO
            EEE, d MMM uuuu HH:mm:ss xx         | AUTO
            EEE MMM dd HH:mm:ss xx uuuu         | AUTO
            EEEE, MMMM d, uuuu h:mm a xxx       | AUTO
            uuuuMMddHHmmssSSSxx                 | YYYYMMDDHH24MISSFF3TZHTZM
            M/d/uuuu h:m:s a XXX                | mm/dd/yyyy hh12:mi:ss am tzh:tzm
            EEE d MMMM uuuu 'à' H'h'mm xx       | DY DD MON YYYY à HH24"h"MI TZHTZM
            uuuu-MM-dd'T'HH:mm:ss.SSSSSSxxx     | YYYY-MM-DDTHH24:MI:SS.FFTZH:TZM
            """)
    void timestampsAndTheirDatesEqualJavaTimes(String javaPattern, String pattern) {
        DateTimeFormatter formatter = DateTimeFormatter.ofPattern(javaPattern, Locale.US);
        DateTimeFormat format = DateTimeFormat.of(pattern);
        Parser<Long> zoned = timestamps(format, 6, ZoneId.of("Asia/Tokyo"));
        Parser<Long> wallClock = timestamps(format, 6, null);
        Parser<Integer> days = new DateParser(format, () -> DayOrder.UNKNOWN)::parse;
        for (int round = 0; round < 2000; round++) {
            String text = formatter.format(anyMoment());
            OffsetDateTime expected = OffsetDateTime.parse(text, formatter);
            assertThat(fields.parse(zoned, text)).as(text).isEqualTo(microseconds(expected.toInstant()));
            assertThat(fields.parse(wallClock, text))
                    .as(text)
                    .isEqualTo(microseconds(expected.toLocalDateTime().toInstant(ZoneOffset.UTC)));
            assertThat(fields.parse(days, text)).as(text).isEqualTo((int)
                    expected.toLocalDate().toEpochDay());
        }
    }

    @Test
    void isoTextIsRefusedExactlyWhenJavaTimeRefusesIt() {
        for (int round = 0; round < 30_000; round++) {
            String text = String.format(
                    Locale.ROOT,
                    "%d-%02d-%02dT%02d:%02d:%02d",
                    random.nextInt(1700, 2300),
                    random.nextInt(14),
                    random.nextInt(33),
                    random.nextInt(26),
                    random.nextInt(62),
                    random.nextInt(62));
            Long expected;
            try {
                expected = microseconds(LocalDateTime.parse(text).toInstant(ZoneOffset.UTC));
            } catch (DateTimeParseException impossible) {
                expected = null;
            }
            assertThat(fields.valueOrNull(inUtc, text)).as(text).isEqualTo(expected);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"America/Los_Angeles", "Europe/Dublin", "Australia/Lord_Howe", "Pacific/Apia"})
    void textWithoutAnOffsetIsInTheZoneEvenAroundAChangeOfClocks(String name) {
        ZoneId zone = ZoneId.of(name);
        Parser<Long> parser = timestamps(AUTO, 6, zone);
        ZoneOffsetTransition change = zone.getRules().nextTransition(Instant.parse("1800-01-01T00:00:00Z"));
        while (change != null && change.getDateTimeBefore().getYear() < 2050) {
            for (int round = 0; round < 20; round++) {
                LocalDateTime wall = change.getDateTimeBefore()
                        .plusMinutes(30L * random.nextInt(-4, 5))
                        .plusSeconds(random.nextInt(-1, 2));
                assertThat(fields.parse(parser, wall.toString()))
                        .as("%s", wall)
                        .isEqualTo(microseconds(wall.atZone(zone).toInstant()));
            }
            change = zone.getRules().nextTransition(change.getInstant());
        }
    }

    @Test
    void finerDigitsAreCutToThePrecision() {
        for (int round = 0; round < 5000; round++) {
            int precision = random.nextInt(10);
            LocalTime time = anyMoment().toLocalTime();
            long step = (long) Math.pow(10, 9 - precision);
            long unit = precision > 6 ? 1 : 1000;
            long expected = time.toNanoOfDay() / step * step / unit;
            assertThat(fields.parse(new TimeParser(AUTO, precision)::parse, time.toString()))
                    .isEqualTo(expected);
            assertThat(fields.parse(timestamps(AUTO, precision, null), "1969-12-31 " + time))
                    .isEqualTo(expected - 86_400_000_000_000L / unit);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ' 2024-01-31\t'                   | 2024-01-31T00:00:00Z
            20240131                          | 2024-01-31T00:00:00Z
            20240131103000                    | 2024-01-31T10:30:00Z
            2024-01-31T10                     | 2024-01-31T10:00:00Z
            2024-01-31 10:30:00 UTC           | 2024-01-31T10:30:00Z
            2024-01-31 10:30:00-08            | 2024-01-31T18:30:00Z
            2024-01-31t10:30:00,5z            | 2024-01-31T10:30:00.5Z
            2024-01-31 10:30:00.1234567890123 | 2024-01-31T10:30:00.123456Z
            31 Jan 2024                       | 2024-01-31T00:00:00Z
            1/31/2024, 3:05:00 PM             | 2024-01-31T15:05:00Z
            31JAN2024                         | 2024-01-31T00:00:00Z
            Sept. 3, 2024                     | 2024-09-03T00:00:00Z
            Jan 31 2024 12:05am               | 2024-01-31T00:05:00Z
            Wed, 31 Jan 2024 10:30:00 GMT     | 2024-01-31T10:30:00Z
            1/31/2024 3 PM                    | 2024-01-31T15:00:00Z
            999999999                         | 2001-09-09T01:46:39Z
            1706697000.25                     | 2024-01-31T10:30:00.25Z
            1706697000123                     | 2024-01-31T10:30:00.123Z
            1706697000123456                  | 2024-01-31T10:30:00.123456Z
            9999999999999999999               | 2286-11-20T17:46:39.999999Z
            """)
    void autoTakesTheUsualForms(String text, Instant expected) {
        assertThat(fields.parse(inUtc, text)).isEqualTo(microseconds(expected));
    }

    @Test
    void epochsAndAFinalZAreInUtcWhateverTheZone() {
        ZoneId tokyo = ZoneId.of("Asia/Tokyo");
        DateTimeFormat literalZ = DateTimeFormat.of("YYYY-MM-DD\"T\"HH24:MI\"Z\"");
        assertThat(fields.parse(timestamps(AUTO, 6, tokyo), "1706697000"))
                .isEqualTo(fields.parse(timestamps(literalZ, 6, tokyo), "2024-01-31T10:30Z"))
                .isEqualTo(1706697000_000000L);
    }

    @ParameterizedTest
    @CsvSource({
        "AUTO, 9:05, 09:05",
        "AUTO, 12:00:01 AM, 00:00:01",
        "AUTO, 12:30\u202Fpm, 12:30",
        "AUTO, 10:30:00.5+02:00, 10:30:00.5",
        "AUTO, 103000, 10:30",
        "HH24.MI, 23.59, 23:59",
        "HH24:MI:SS, 23:59:58, 23:59:58",
        "H12:ME P, 3:7 p, 15:07",
        "AUTO, 10,",
        "AUTO, 24:00:00,",
        "AUTO, 13:00 PM,",
        "AUTO, 10:30:00+19:00,",
        "HH24:MI:SS, 23:59:58.5,",
        "YYYY-MM-DD, 10:30:00.5,",
        "YYYY-MM-DD, 2024-01-31,"
    })
    void timesAreReadOrRefused(String pattern, String text, LocalTime expected) {
        assertThat(fields.valueOrNull(new TimeParser(DateTimeFormat.of(pattern), 9)::parse, text))
                .isEqualTo(expected == null ? null : expected.toNanoOfDay());
    }

    @ParameterizedTest
    @CsvSource({
        "DD/MM/YY, 1/2/69, 2069-02-01",
        "DD/MM/YY, 01/02/70, 1970-02-01",
        "YYYY-MM, 2024-02, 2024-02-01",
        "YYYY-DD-MM, 2024-01-02, 2024-02-01",
        "YYYY-MM-DD, 2024-1-2, 2024-01-02",
        "YYYY-MM-DD HH24:MI:SS, 2024-01-02 10:00:00, 2024-01-02",
        "YYYY-MM-DD HH24:MI:SS, 2024-01-02T10:00:00,",
        "YYYY-MM-DD HH24:MI:SS, 2024-01-02,",
        "YYYY-MM-DD, 2024-01-02 10:00:00,",
        "DD/MM/YYYY, 2024-01-02,",
        "DD/MM/YYYY, 01/02/24,",
        "YYYYMMDD, 2024111,",
        "HH24:MI:SS, 10:00:00,"
    })
    void aStatedFormatIsObeyedStrictly(String pattern, String text, LocalDate expected) {
        DateParser parser = new DateParser(DateTimeFormat.of(pattern), () -> DayOrder.UNKNOWN);
        assertThat(fields.valueOrNull(parser::parse, text))
                .isEqualTo(expected == null ? null : (int) expected.toEpochDay());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            YYYY-MM-DD HH24:MM | states the month twice; minutes are MI
            HH24:MM            | also needs a year
            %Y-%m-%d           | has an unknown element at 'm', character 5
            YYYY "at           | has a double quote that is never closed
            HH12:MI            | has a 12-hour clock without AM or PM
            ''                 | has neither a year nor an hour
            """)
    void aBadFormatIsRefusedWithItsMistake(String pattern, String message) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> DateTimeFormat.of(pattern))
                .withMessageContaining(message);
    }

    @Test
    void autoMayBeInAnyCase() {
        assertThat(DateTimeFormat.of("Auto")).isSameAs(AUTO);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            45322               | It looks like a spreadsheet's serial number
            45322.4375          | It looks like a spreadsheet's serial number
            1/31/24             | It has a two-digit year
            31-Jan-24           | It has a two-digit year
            24-01-31            | It has a two-digit year
            2023-02-29          | There is no such date
            0000-00-00          | There is no such date
            02/30/2024          | There is no such date
            2024-01-31 23:59:60 | There is no such time of day
            Mon, 31 Jan 2024    | That date falls on another day of the week
            170669700012        | Its unit as an epoch is unclear
            01-02-2024          | It has none of the usual forms
            20240131,5          | It has none of the usual forms
            2024-01-31-05       | It has none of the usual forms
            2024-01-31 10:00 EST | It has none of the usual forms
            """)
    void errorsNameTheCauseAndTheOption(String text, String cause) {
        assertThat(fields.refusal(dates, text))
                .hasMessageStartingWith("Date '" + text + "' is not recognized. " + cause)
                .hasMessageContaining("DATE_FORMAT")
                .returns(false, BadValueException::failsFile);
        assertThat(fields.refusal(inUtc, text))
                .hasMessageStartingWith("Timestamp '" + text + "' is not recognized. " + cause)
                .hasMessageContaining("TIMESTAMP_FORMAT");
    }

    @Test
    void nanosecondsReachExactlyTheEndsOfInt64() {
        Parser<Long> parser = timestamps(AUTO, 9, null);
        assertThat(fields.parse(parser, "2262-04-11 23:47:16.854775807")).isEqualTo(Long.MAX_VALUE);
        assertThat(fields.parse(parser, "1677-09-21 00:12:43.145224192")).isEqualTo(Long.MIN_VALUE);
        for (String text : List.of("2262-04-11 23:47:16.854775808", "1677-09-21 00:12:43.145224191", "9999-12-31")) {
            assertThat(fields.refusal(parser, text)).hasMessageContainingAll("out of range", "precision of 6 or less");
        }
    }

    @ParameterizedTest
    @CsvSource({
        "31/01/2024 10:00, DAY_FIRST",
        "' 1/13/2024', MONTH_FIRST",
        "01/02/2024, UNKNOWN",
        "31/02/2024, UNKNOWN",
        "31/01/24, UNKNOWN",
        "31.01.2024, UNKNOWN",
        "2024/01/31, UNKNOWN",
        "'', UNKNOWN"
    })
    void onlyADateThatExistsInOneOrderProvesIt(String text, DayOrder expected) {
        Parser<DayOrder> proof = DayOrder::provenBy;
        assertThat(fields.parse(proof, text)).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource({
        "DAY_FIRST, 01/02/2024, 2024-02-01",
        "MONTH_FIRST, 01/02/2024, 2024-01-02",
        "UNKNOWN, 02/02/2024, 2024-02-02",
        "UNKNOWN, 13/02/2024, 2024-02-13",
        "UNKNOWN, 02/13/2024, 2024-02-13",
        "MONTH_FIRST, 01.02.2024, 2024-02-01"
    })
    void slashedDatesFollowTheColumnsOrder(DayOrder order, String text, LocalDate expected) {
        assertThat(fields.parse(dates(order), text)).isEqualTo((int) expected.toEpochDay());
    }

    @ParameterizedTest
    @CsvSource({"UNKNOWN, 01/02/2024", "DAY_FIRST, 01/31/2024", "MONTH_FIRST, 31/01/2024"})
    void anUnknownOrContradictedOrderFailsTheFile(DayOrder order, String text) {
        BadValueException refusal = fields.refusal(dates(order), text);
        assertThat(refusal.failsFile()).isTrue();
        assertThat(refusal).hasMessageEndingWith("state DATE_FORMAT = 'DD/MM/YYYY' or DATE_FORMAT = 'MM/DD/YYYY'.");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", " 9:05", " 09:05:01.25", " 9:05:01 pm", "T09:05:01Z", " 09:05 +01:00", " 09:05-0800"})
    void theAdvisedFormatReadsTheValue(String time) {
        String message = fields.refusal(inUtc, "01/02/2024" + time).getMessage();
        Matcher advice = Pattern.compile("TIMESTAMP_FORMAT = '(.*?)'").matcher(message);
        assertThat(advice.find()).isTrue();
        assertThat(fields.parse(timestamps(DateTimeFormat.of(advice.group(1)), 6, ZoneOffset.UTC), "01/02/2024" + time))
                .isEqualTo(fields.parse(inUtc, "2024-02-01" + time));
    }

    @Test
    void theOrderIsNotAskedForOtherShapes() {
        DateParser parser = new DateParser(AUTO, () -> {
            throw new AssertionError("asked for the order");
        });
        for (String text : List.of("1970-01-02", "1970/01/02", "02.01.1970", "2 Jan 1970", "02/Jan/1970")) {
            assertThat(fields.parse(parser::parse, text)).isEqualTo(1);
        }
    }

    private OffsetDateTime anyMoment() {
        int year = random.nextBoolean() ? random.nextInt(1, 9999) : random.nextInt(1790, 2210);
        return LocalDate.of(year, 1, 1)
                .plusDays(random.nextInt(366))
                .atTime(LocalTime.ofNanoOfDay(random.nextLong(86_400_000_000_000L)))
                .atOffset(ZoneOffset.ofTotalSeconds(900 * random.nextInt(-72, 73)));
    }

    private static long microseconds(Instant instant) {
        return instant.getEpochSecond() * 1_000_000 + instant.getNano() / 1000;
    }

    private static Parser<Integer> dates(DayOrder order) {
        return new DateParser(AUTO, () -> order)::parse;
    }

    private static Parser<Long> timestamps(DateTimeFormat format, int precision, ZoneId zone) {
        return new TimestampParser(format, () -> DayOrder.UNKNOWN, precision, zone)::parse;
    }
}
