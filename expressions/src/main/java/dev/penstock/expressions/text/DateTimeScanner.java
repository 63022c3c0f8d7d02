package dev.penstock.expressions.text;

import static dev.penstock.expressions.text.DateTimeCursor.ABSENT;

import java.util.function.Supplier;

/** Parses and validates the text of a date, time or timestamp: by the ISO fast path, as an epoch, or by a format. */
final class DateTimeScanner {
    private final DateTimeType type;
    private final DateTimeFormat format;
    private final Supplier<DayOrder> order;
    private final Supplier<EpochRule> epochs;
    private final EpochNumber number = new EpochNumber();
    private final ParsedDateTime parsed = new ParsedDateTime();
    private final DateTimeCursor text = new DateTimeCursor();
    private final AutoFormatGrammar auto = new AutoFormatGrammar(text);

    DateTimeScanner(DateTimeType type, DateTimeFormat format, Supplier<DayOrder> order, Supplier<EpochRule> epochs) {
        this.epochs = epochs;
        this.type = type;
        this.format = format;
        this.order = order;
    }

    /** Parses a date, with or without a time. The result is overwritten by the next call. */
    ParsedDateTime scanTimestamp(byte[] bytes, int from, int to) {
        if (!(format.allowsIso(bytes, from, to) && IsoFastPath.readTimestamp(bytes, from, to, parsed))) {
            scanAnyShape(bytes, from, to);
        }
        return parsed;
    }

    /** The result of the latest scan. */
    ParsedDateTime latest() {
        return parsed;
    }

    /** Parses a time of day. The result is overwritten by the next call. */
    ParsedDateTime scanTime(byte[] bytes, int from, int to) {
        boolean allowed =
                format.isAuto() || (to - from == IsoFastPath.TIME_LENGTH && format.allowsIso(bytes, from, to));
        if (!(allowed && IsoFastPath.readTime(bytes, from, to, parsed))) {
            scanAnyShape(bytes, from, to);
        }
        return parsed;
    }

    private void scanAnyShape(byte[] bytes, int from, int to) {
        if (type != DateTimeType.TIME
                && format.isAuto()
                && number.read(bytes, from, to)
                && scanEpoch(bytes, from, to)) {
            return;
        }
        text.reset(bytes, from, to);
        if (!readFields() || !text.atEnd()) {
            throw type.unreadable(bytes, from, to, format, text.problem);
        }
        parsed.nanosecond = text.nanosecond;
        parsed.offsetSeconds = text.offsetSeconds;

        if ((type == DateTimeType.TIME ? text.hour : text.year) == ABSENT) {
            String missing = type == DateTimeType.TIME ? "time" : "date";
            throw type.impossible(bytes, from, to, "The format '" + format + "' gives it no " + missing);
        }
        parsed.secondOfDay = text.hour == ABSENT ? 0 : secondOfDay(bytes, from, to);
        parsed.epochDay = text.year == ABSENT ? 0 : epochDay(bytes, from, to);
    }

    /** Parses a bare number as an epoch. Returns false to leave it to the grammar, as a date such as 20240131. */
    private boolean scanEpoch(byte[] bytes, int from, int to) {
        EpochUnit unit =
                format.epochUnit() != null ? format.epochUnit() : epochs.get().unitOf(number);
        if (unit == null) {
            if (epochs.get().isContradictedBy(number)) {
                throw type.conflictingEpochUnit(bytes, from, to);
            }
            if (!number.isShort() && !number.hasDateLength()) {
                throw type.unreadable(bytes, from, to, format, DateTimeCursor.Problem.EPOCH_UNIT);
            }
            return false;
        }
        if (!unit.holds(number.value)) {
            throw type.outOfRange(bytes, from, to, "As " + unit.formatName() + " it is outside the years 1 to 9999.");
        }
        number.writeTo(parsed, unit);
        return true;
    }

    private boolean readFields() {
        if (!format.isAuto()) {
            return format.read(text);
        }
        return type == DateTimeType.TIME ? auto.readTime() : auto.readTimestamp();
    }

    private int secondOfDay(byte[] bytes, int from, int to) {
        boolean twelveHours = text.amPmHours != ABSENT;
        boolean hourExists = twelveHours ? text.hour >= 1 && text.hour <= 12 : text.hour <= 23;
        if (!hourExists || text.minute > 59 || text.second > 59) {
            throw type.impossible(bytes, from, to, "There is no such time of day");
        }
        int hour = twelveHours ? text.hour % 12 + text.amPmHours : text.hour;
        return hour * 3600 + text.minute * 60 + text.second;
    }

    private int epochDay(byte[] bytes, int from, int to) {
        int epochDay = text.slashSeparated && isMonthFirst(bytes, from, to)
                ? EpochDays.epochDay(text.year, /* month= */ text.day, /* day= */ text.month)
                : EpochDays.epochDay(text.year, text.month, text.day);
        if (epochDay == EpochDays.NO_SUCH_DAY) {
            throw type.impossible(bytes, from, to, "There is no such date");
        }
        // Day 0 was a Thursday.
        if (text.weekday != ABSENT && text.weekday != Math.floorMod(epochDay + 3, 7) + 1) {
            throw type.impossible(bytes, from, to, "That date falls on another day of the week");
        }
        return epochDay;
    }

    private boolean isMonthFirst(byte[] bytes, int from, int to) {
        DayOrder own = DayOrder.provenBy(text.day, text.month, text.year);
        boolean alikeEitherWay = own == DayOrder.UNKNOWN
                && (text.day == text.month
                        || EpochDays.epochDay(text.year, text.month, text.day) == EpochDays.NO_SUCH_DAY);
        if (alikeEitherWay) {
            return false;
        }
        DayOrder column = order.get();
        DayOrder chosen = own == DayOrder.UNKNOWN ? column : own;
        if (chosen == DayOrder.UNKNOWN || (column != DayOrder.UNKNOWN && column != chosen)) {
            throw type.ambiguousDayOrder(bytes, from, to, column);
        }
        return chosen == DayOrder.MONTH_FIRST;
    }
}
