package dev.penstock.expressions.text;

import dev.penstock.expressions.text.DateTimeCursor.Mistake;

/** The shapes of dates and times that are taken when no format is stated. None of them needs a guess. */
final class AutoGrammar {
    private final DateTimeCursor text;

    AutoGrammar(DateTimeCursor text) {
        this.text = text;
    }

    boolean readTime() {
        boolean clock = text.digitsAhead() == 6 ? basicClock() : clock();
        return clock && zone();
    }

    boolean readTimestamp() {
        if (!Digits.isDigit(text.peek(0)) && text.readWeekday()) {
            text.take(',');
            text.takeBlanks();
        }
        int digits = text.digitsAhead();
        int next = text.peek(digits);
        return switch (digits) {
            case 0 -> monthFirst();
            case 1, 2 -> dayFirst(next) && timeOfDay();
            case 4 -> yearFirst(next) && timeOfDay();
            case 5 -> (next == -1 || next == '.' || next == ',') && text.refuse(Mistake.SPREADSHEET_SERIAL);
            case 8 -> basicDate() && timeOfDay();
            case 14 -> basicDate() && basicClock() && zone();

            default -> next == -1 && text.refuse(Mistake.EPOCH_UNIT);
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
            text.slashed = separator == '/';
            // Both orders are written with dashes, so only a stated format reads those.
            return text.take(separator) && text.readYear() && separator != '-';
        }
        text.takeBlanks();
        if (!monthName()) {
            return false;
        }
        if (!(punctuated && text.take(separator))) {
            text.take('.');
            commaAndBlanks();
        }
        return text.readYear();
    }

    /** {@code Jan 31 2024}, {@code January 31, 2024}, and {@code Jan 31 10:00:00 +0000 2024} with the year last. */
    private boolean monthFirst() {
        if (!monthName()) {
            return false;
        }
        text.take('.');
        text.takeBlanks();
        if (!text.readDay(1) || !commaAndBlanks()) {
            return false;
        }
        if (text.peek(text.digitsAhead()) != ':') {
            return text.readYear() && timeOfDay();
        }
        if (!clock() || !zone()) {
            return false;
        }
        text.takeBlanks();
        return text.readYear();
    }

    private boolean monthName() {
        if (text.peek(4) != 'e' && text.peek(4) != 'E' && text.takeWord("SEPT")) {
            text.month = 9;
            return true;
        }
        return text.readMonthName();
    }

    /** All that may follow a date. */
    private boolean timeOfDay() {
        if (text.atEnd()) {
            return true;
        }
        // A comma needs a blank after it, or 20240131,5 would pass for five o'clock.
        text.take(',');
        boolean separated = text.takeWord("T") || text.takeBlanks();
        int digits = text.digitsAhead();
        if (digits == 0) {
            return text.readUtc();
        }
        return separated && (digits > 2 ? basicClock() : hourOrClock()) && zone();
    }

    /** {@code 10:00[:00[.123]][ PM]} or {@code 10 PM}, but no number alone, which could be in any unit. */
    private boolean clock() {
        boolean hasMinutes = text.peek(text.digitsAhead()) == ':';
        return hourOrClock() && (hasMinutes || text.halfDay != DateTimeCursor.ABSENT);
    }

    private boolean hourOrClock() {
        if (!text.readHour(1)) {
            return false;
        }
        if (text.take(':') && !(text.readMinute(2) && (!text.take(':') || (text.readSecond(2) && fraction())))) {
            return false;
        }
        text.takeBlanks();
        text.readHalfDay("AM", "PM");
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

    /** Nothing, {@code Z}, {@code UTC}, {@code +01}, {@code +0100}, {@code +01:00}, {@code +00:19:32} or {@code GMT+0100}. */
    private boolean zone() {
        text.takeBlanks();
        text.readUtc();
        int sign = text.sign();
        if (sign == 0) {
            return true;
        }
        int hours = text.number(1, 2);
        boolean hasMinutes = text.take(':') || text.digitsAhead() > 0;
        return text.setOffset(sign, hours, hasMinutes ? text.number(2, 2) : 0) && text.readOffsetSeconds(sign);
    }

    private boolean commaAndBlanks() {
        boolean comma = text.take(',');
        return text.takeBlanks() || comma;
    }
}
