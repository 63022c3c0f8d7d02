package dev.penstock.expressions.convert;

import dev.penstock.expressions.text.BadValueException;
import dev.penstock.expressions.text.DateTimeFormat;
import dev.penstock.expressions.text.TextValues;
import dev.penstock.expressions.types.TypeRules;
import dev.penstock.store.columns.Column;
import dev.penstock.store.types.ColumnType;
import dev.penstock.store.types.ColumnType.Binary;
import dev.penstock.store.types.ColumnType.Bool;
import dev.penstock.store.types.ColumnType.Text;
import dev.penstock.store.types.ColumnType.Time;

/** Rewords a converter's errors for a cast. The usual errors advise file format options, which a cast ignores. */
record CastConverter(Converter parser, ColumnType type, DateTimeFormat format) implements Converter {
    private static final String UNREADABLE = " is not recognized.";
    private static final String EPOCH_ADVICE =
            "A cast takes the unit of an epoch from its length, which does not show it here;"
                    + " give its scale, as in TO_TIMESTAMP($1::INT, 3)";

    @Override
    public void appendRun(TextValues values, int first, int end, Column target) {
        int base = target.size() - first;
        try {
            parser.appendRun(values, first, end, target);
        } catch (BadValueException error) {
            int row = target.size() - base;
            throw reworded(error, BadValueException.quote(values.bytes(), values.start(row), values.end(row)));
        }
    }

    private BadValueException reworded(BadValueException error, String value) {
        String message = String.valueOf(error.getMessage());
        int reasonAt = message.indexOf(value + UNREADABLE);
        if (reasonAt >= 0) {
            message = message.substring(0, reasonAt) + value + UNREADABLE + " "
                    + (message.contains("EPOCH_SECONDS") ? EPOCH_ADVICE : advice())
                    + ", or use TRY_CAST or a TRY_TO_ function to get NULL.";
        } else if (type instanceof Text && message.contains("TRUNCATECOLUMNS")) {
            message = "String " + value + " is too long for " + type + ". Cast to a longer type, or cut it with LEFT.";
        }
        return new BadValueException(error.code(), error.sqlState(), message);
    }

    private String advice() {
        if (!format.equals(DateTimeFormat.AUTO)) {
            return "It is no real date or time in the format '" + format + "'; correct the value or the format";
        }
        if (TypeRules.isTemporal(type)) {
            String function =
                    TypeRules.isTimestamp(type) ? "TO_TIMESTAMP" : type instanceof Time ? "TO_TIME" : "TO_DATE";
            return "A cast reads the usual forms, with the month first around slashes; state the format in " + function;
        }
        if (type instanceof Bool) {
            return "A boolean is true, t, yes, y, on or 1, or false, f, no, n, off or 0; correct it";
        }
        return type instanceof Binary
                ? "A cast reads pairs of hexadecimal digits; state the format in TO_BINARY"
                : "A cast reads a plain number; state its format in TO_NUMBER";
    }
}
