package dev.penstock.expressions.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.penstock.expressions.text.DateTimeCursor.Problem;

/** The DATE, TIME and TIMESTAMP types, with the error messages for text that does not parse as one. */
enum DateTimeType {
    DATE("Date", "100040", "DD-MM-YYYY", "DD/MM/YY"),
    TIME("Time", "100108", "HH24.MI.SS", "DD/MM/YY HH24:MI"),
    TIMESTAMP("Timestamp", "100035", "DD-MM-YYYY HH24:MI:SS", "DD/MM/YY HH24:MI");

    private static final String SQL_STATE = "22007";

    private final String noun;
    private final String code;
    private final String example;
    private final String shortYearExample;

    DateTimeType(String noun, String code, String example, String shortYearExample) {
        this.noun = noun;
        this.code = code;
        this.example = example;
        this.shortYearExample = shortYearExample;
    }

    BadValueException unreadable(byte[] bytes, int from, int to, DateTimeFormat format, Problem problem) {
        if (Whitespace.start(bytes, from, to) == to) {
            return notRecognized(bytes, from, to, BadValueException.EMPTY, false);
        }
        String advice = switch (problem) {
            case SHAPE ->
                format.isAuto()
                        ? "It has none of the usual forms; state its " + option() + ", such as '" + example
                                + "', or list it in NULL_IF."
                        : "It does not match " + option() + " = '" + format + "'; correct the value or the format.";
            case TWO_DIGIT_YEAR ->
                "It has a two-digit year; state a " + option() + " with YY, such as '" + shortYearExample
                        + "', which reads years as 1970 to 2069.";
            case SPREADSHEET_SERIAL ->
                "It looks like a spreadsheet's serial number, which no " + option()
                        + " reads; export the column as dates such as 2024-01-31.";
            case EPOCH_UNIT ->
                "Its unit as an epoch is unclear; " + stateUnit() + " If its digits spell a date, state that "
                        + option() + ".";
        };
        return notRecognized(bytes, from, to, advice, false);
    }

    BadValueException impossible(byte[] bytes, int from, int to, String cause) {
        String advice = cause + "; correct it, list it in NULL_IF, or state the " + option() + " that it is in.";
        return notRecognized(bytes, from, to, advice, false);
    }

    /** The error for a day and month order that is unknown or conflicts with the column's. It fails the whole file. */
    BadValueException ambiguousDayOrder(byte[] bytes, int from, int to, DayOrder order) {
        String cause = switch (order) {
            case UNKNOWN -> "Nothing shows whether the day or the month comes first";
            case DAY_FIRST -> "It has the month first, but other values in the column have the day first";
            case MONTH_FIRST -> "It has the day first, but other values in the column have the month first";
        };
        String time = timePattern(bytes, from, to);
        String advice = cause + "; state " + option() + " = 'DD/MM/YYYY" + time + "' or " + option() + " = 'MM/DD/YYYY"
                + time + "'.";
        return notRecognized(bytes, from, to, advice, true);
    }

    /** The error for an epoch whose unit conflicts with the rest of its column. It fails the whole file. */
    BadValueException conflictingEpochUnit(byte[] bytes, int from, int to) {
        return notRecognized(
                bytes,
                from,
                to,
                "It seems to be in another unit than other epochs in the column; correct it, or " + stateUnit(),
                true);
    }

    private String stateUnit() {
        return "state " + option()
                + " = 'EPOCH_SECONDS', 'EPOCH_MILLISECONDS', 'EPOCH_MICROSECONDS' or 'EPOCH_NANOSECONDS',"
                + " or convert it in a SELECT, as in TO_TIMESTAMP($1::INT, 3).";
    }

    BadValueException outOfRange(byte[] bytes, int from, int to, String advice) {
        return new BadValueException(
                code, "22008", noun + " " + BadValueException.quote(bytes, from, to) + " is out of range. " + advice);
    }

    private BadValueException notRecognized(byte[] bytes, int from, int to, String advice, boolean failsFile) {
        String message = noun + " " + BadValueException.quote(bytes, from, to) + " is not recognized. " + advice;
        return new BadValueException(code, SQL_STATE, message, failsFile);
    }

    private String option() {
        return name() + "_FORMAT";
    }

    /** Converts a value's time part to format elements, so that the suggested format can be pasted as it is. */
    private static String timePattern(byte[] bytes, int from, int to) {
        int start = Whitespace.start(bytes, from, to);
        int length = Math.min(Whitespace.end(bytes, start, to) - start, 100);
        String time = new String(bytes, start, length, UTF_8).replaceFirst("^.*?/\\d{4}", "");
        String hour = time.matches("(?i).*[AP]M.*") ? "HH12" : "HH24";
        return time.replaceFirst("(?i)[AP]M", "AM")
                .replaceFirst("(?i)(Z|UTC|GMT|[-+]\\d+:\\d\\d)$", "TZH:TZM")
                .replaceFirst("[-+]\\d{4}$", "TZHTZM")
                .replaceFirst("[-+]\\d+$", "TZH")
                .replaceFirst("(?<=\\d[.,])\\d+", "FF")
                .replaceFirst(":\\d\\d", ":MI")
                .replaceFirst(":\\d\\d", ":SS")
                .replaceFirst("\\d+", hour);
    }
}
