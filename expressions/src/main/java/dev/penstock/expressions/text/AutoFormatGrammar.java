package dev.penstock.expressions.text;

import dev.penstock.expressions.text.DateTimeCursor.Problem;

/** Parses the date and time shapes that the format AUTO accepts. Each method returns whether its shape matched. */
final class AutoFormatGrammar {
    private final DateTimeCursor text;

    AutoFormatGrammar(DateTimeCursor text) {
        this.text = text;
    }

    boolean readTime() {
        boolean clock = text.digitsAhead() == 6 ? basicClock() : clock();
        return clock && zone();
    }

    boolean readTimestamp() {
        if (!Digits.isDigit(text.peek(0)) && text.readWeekday()) {
            text.take(',');
            text.takeWhitespace();
        }
        int digits = text.digitsAhead();
        int next = text.peek(digits);
        return switch (digits) {
            case 0 -> monthFirst();
            case 1, 2 -> dayFirst(next) && timeOfDay();
            case 4 -> yearFirst(next) && timeOfDay();
            case 5 -> (next == -1 || next == '.' || next == ',') && text.refuse(Problem.SPREADSHEET_SERIAL);
            case 8 -> basicDate() && timeOfDay();
            case 14 -> basicDate() && basicClock() && zone();

            default -> next == -1 && text.refuse(Problem.EPOCH_UNIT);
        };
    }

    /** {@code 20240131}. */
    private boolean basicDate() {
        return text.readYear() && text.readMonth(2) && text.readDay(2);
    }

    /** {@code 2024-01-31}, {@code 2024/1/31}, {@code 2024.01.31}, {@code 2024-Jan-31}. */
    private boolean yearFirst(int separator) {
        return (separator == '-' || separator == '/' || separator == '.')
                && text.readYear()
                && text.take(separator)
                && (text.readMonth(1) || monthName())
                && text.take(separator)
                && text.readDay(1);
    }

    /** {@code 31.01.2024}, {@code 31 Jan 2024}, {@code 31-Jan-2024}, and either order around slashes. */
    private boolean dayFirst(int separator) {
        text.readDay(1);
        boolean punctuated = (separator == '/' || separator == '.' || separator == '-') && text.take(separator);
        if (punctuated && text.readMonth(1)) {
            text.slashSeparated = separator == '/';
            // Day-first and month-first dates are both written with dashes, so those need an explicit format.
            return text.take(separator) && text.readYear() && separator != '-';
        }
        text.takeWhitespace();
        if (!monthName()) {
            return false;
        }
        if (!(punctuated && text.take(separator))) {
            text.take('.');
            commaOrWhitespace();
        }
        return text.readYear();
    }

    /** {@code Jan 31 2024}, {@code January 31, 2024}, and {@code Jan 31 10:00:00 +0000 2024} with the year last. */
    private boolean monthFirst() {
        if (!monthName()) {
            return false;
        }
        text.take('.');
        text.takeWhitespace();
        if (!text.readDay(1) || !commaOrWhitespace()) {
            return false;
        }
        if (text.peek(text.digitsAhead()) != ':') {
            return text.readYear() && timeOfDay();
        }
        if (!clock() || !zone()) {
            return false;
        }
        text.takeWhitespace();
        return text.readYear();
    }

    private boolean monthName() {
        if (text.peek(4) != 'e' && text.peek(4) != 'E' && text.takeWord("SEPT")) {
            text.month = 9;
            return true;
        }
        return text.readMonthName();
    }

    /** The optional time and zone after a date. */
    private boolean timeOfDay() {
        if (text.atEnd()) {
            return true;
        }
        // A comma must be followed by a space, or 20240131,5 would be read as five o'clock.
        text.take(',');
        boolean separated = text.takeWord("T") || text.takeWhitespace();
        int digits = text.digitsAhead();
        if (digits == 0) {
            return text.readUtc();
        }
        return separated && (digits > 2 ? basicClock() : hourOrClock()) && zone();
    }

    /** {@code 10:00[:00[.123]][ PM]} or {@code 10 PM}, but no number alone, which could be in any unit. */
    private boolean clock() {
        boolean hasMinutes = text.peek(text.digitsAhead()) == ':';
        return hourOrClock() && (hasMinutes || text.amPmHours != DateTimeCursor.ABSENT);
    }

    private boolean hourOrClock() {
        if (!text.readHour(1)) {
            return false;
        }
        if (text.take(':') && !(text.readMinute(2) && (!text.take(':') || (text.readSecond(2) && fraction())))) {
            return false;
        }
        text.takeWhitespace();
        text.readAmPm("AM", "PM");
        return true;
    }

    /** {@code 1000[00[.123]]}. */
    private boolean basicClock() {
        return text.readHour(2)
                && text.readMinute(2)
                && (text.digitsAhead() == 0 || (text.readSecond(2) && fraction()));
    }

    private boolean fraction() {
        return !(text.take('.') || text.take(',')) || text.readFraction(Integer.MAX_VALUE);
    }

    /**
     * Nothing, {@code Z}, {@code UTC}, {@code +01}, {@code +0100}, {@code +01:00}, {@code +00:19:32} or {@code
     * GMT+0100}.
     */
    private boolean zone() {
        text.takeWhitespace();
        text.readUtc();
        int sign = text.sign();
        if (sign == 0) {
            return true;
        }
        int hours = text.number(1, 2);
        boolean hasMinutes = text.take(':') || text.digitsAhead() > 0;
        return text.setOffset(sign, hours, hasMinutes ? text.number(2, 2) : 0) && text.readOffsetSeconds(sign);
    }

    private boolean commaOrWhitespace() {
        boolean comma = text.take(',');
        return text.takeWhitespace() || comma;
    }
}
