package dev.penstock.expressions.text;

import static dev.penstock.expressions.text.DateTimeCursor.ABSENT;

import java.util.function.Supplier;

/** Reads the text of dates, times and timestamps alike, and checks that it names a real moment. */
final class DateTimeScanner {
    private final DateTimeType type;
    private final DateTimeFormat format;
    private final Supplier<DayOrder> order;
    private final Supplier<EpochRule> epochs;
    private final EpochText number = new EpochText();
    private final Moment moment = new Moment();
    private final DateTimeCursor text = new DateTimeCursor();
    private final AutoGrammar auto = new AutoGrammar(text);

    DateTimeScanner(DateTimeType type, DateTimeFormat format, Supplier<DayOrder> order, Supplier<EpochRule> epochs) {
        this.epochs = epochs;
        this.type = type;
        this.format = format;
        this.order = order;
    }

    /** Reads a date, with or without a time. The result holds until the next call. */
    Moment scanTimestamp(byte[] bytes, int from, int to) {
        if (!(format.allowsIso(bytes, from, to) && IsoText.readTimestamp(bytes, from, to, moment))) {
            scanAnyShape(bytes, from, to);
        }
        return moment;
    }

    /** Reads a time of day. The result holds until the next call. */
    Moment scanTime(byte[] bytes, int from, int to) {
        boolean allowed = format.isAuto() || (to - from == IsoText.TIME_LENGTH && format.allowsIso(bytes, from, to));
        if (!(allowed && IsoText.readTime(bytes, from, to, moment))) {
            scanAnyShape(bytes, from, to);
        }
        return moment;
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
            throw type.unreadable(bytes, from, to, format, text.mistake);
        }
        moment.nanosecond = text.nanosecond;
        moment.offsetSeconds = text.offsetSeconds;

        if ((type == DateTimeType.TIME ? text.hour : text.year) == ABSENT) {
            String missing = type == DateTimeType.TIME ? "time" : "date";
            throw type.impossible(bytes, from, to, "The format '" + format + "' gives it no " + missing);
        }
        moment.secondOfDay = text.hour == ABSENT ? 0 : secondOfDay(bytes, from, to);
        moment.epochDay = text.year == ABSENT ? 0 : epochDay(bytes, from, to);
    }

    /** False if the number is left to the grammar, which reads it as a date or refuses it. */
    private boolean scanEpoch(byte[] bytes, int from, int to) {
        EpochUnit unit =
                format.epochUnit() != null ? format.epochUnit() : epochs.get().unitOf(number);
        if (unit == null) {
            if (epochs.get().isContradictedBy(number)) {
                throw type.otherUnit(bytes, from, to);
            }
            if (!number.isShort() && !number.hasDateLength()) {
                throw type.unreadable(bytes, from, to, format, DateTimeCursor.Mistake.EPOCH_UNIT);
            }
            return false;
        }
        if (!unit.holds(number.value)) {
            throw type.outOfRange(bytes, from, to, "As " + unit.formatName() + " it is outside the years 1 to 9999.");
        }
        number.writeTo(moment, unit);
        return true;
    }

    private boolean readFields() {
        if (!format.isAuto()) {
            return format.read(text);
        }
        return type == DateTimeType.TIME ? auto.readTime() : auto.readTimestamp();
    }

    private int secondOfDay(byte[] bytes, int from, int to) {
        boolean twelveHours = text.halfDay != ABSENT;
        boolean hourExists = twelveHours ? text.hour >= 1 && text.hour <= 12 : text.hour <= 23;
        if (!hourExists || text.minute > 59 || text.second > 59) {
            throw type.impossible(bytes, from, to, "There is no such time of day");
        }
        int hour = twelveHours ? text.hour % 12 + text.halfDay : text.hour;
        return hour * 3600 + text.minute * 60 + text.second;
    }

    private int epochDay(byte[] bytes, int from, int to) {
        int epochDay = text.slashed && isMonthFirst(bytes, from, to)
                ? Months.epochDay(text.year, /* month= */ text.day, /* day= */ text.month)
                : Months.epochDay(text.year, text.month, text.day);
        if (epochDay == Months.NO_SUCH_DAY) {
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
                && (text.day == text.month || Months.epochDay(text.year, text.month, text.day) == Months.NO_SUCH_DAY);
        if (alikeEitherWay) {
            return false;
        }
        DayOrder column = order.get();
        DayOrder chosen = own == DayOrder.UNKNOWN ? column : own;
        if (chosen == DayOrder.UNKNOWN || (column != DayOrder.UNKNOWN && column != chosen)) {
            throw type.doubtfulOrder(bytes, from, to, column);
        }
        return chosen == DayOrder.MONTH_FIRST;
    }
}
