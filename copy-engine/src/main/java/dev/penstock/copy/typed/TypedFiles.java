package dev.penstock.copy.typed;

import dev.penstock.expressions.names.Options;
import dev.penstock.expressions.text.BadFileException;
import dev.penstock.expressions.text.BadValueException;
import dev.penstock.store.types.ColumnType;

/** Helpers shared by the formats that declare their own types: Avro and Parquet. */
public final class TypedFiles {
    public static final ColumnType VARIANT = new ColumnType.Json(ColumnType.Json.Kind.VARIANT);
    public static final ColumnType OBJECT = new ColumnType.Json(ColumnType.Json.Kind.OBJECT);
    public static final ColumnType ARRAY = new ColumnType.Json(ColumnType.Json.Kind.ARRAY);

    /** The most digits that a file may declare for a decimal. */
    public static final int MAX_DECLARED_DIGITS = 1000;

    private static final int MAX_WHOLE_DIGITS = 18;
    private static final int MAX_DECIMAL_DIGITS = 38;

    private TypedFiles() {}

    /**
     * Rejects options such as DATE_FORMAT, since typed values are always converted from {@link ValueFormatter}'s text.
     */
    public static void rejectTextFormatOptions(Options options) {
        options.refuse(
                "does not apply to files that declare their types. Convert the value in a SELECT instead.",
                "DATE_FORMAT",
                "TIME_FORMAT",
                "TIMESTAMP_FORMAT",
                "BINARY_FORMAT",
                "DECIMAL_SEPARATOR",
                "THOUSANDS_SEPARATOR");
    }

    /** The column type that holds every value of a declared decimal. */
    public static ColumnType decimal(int precision, int scale) {
        if (precision > MAX_DECIMAL_DIGITS) {
            return ColumnType.Text.VARCHAR;
        }
        return scale == 0 && precision <= MAX_WHOLE_DIGITS
                ? new ColumnType.Whole(precision)
                : new ColumnType.Decimal(precision, scale);
    }

    /** The units in a second, for a precision of 3, 6 or 9 digits. */
    public static long unitsPerSecond(int digits) {
        return digits == 3 ? 1_000 : digits == 6 ? 1_000_000 : 1_000_000_000;
    }

    /** Converts a file error found while decoding records into a row error that fails the whole file. */
    public static BadValueException failingFile(BadFileException cause) {
        return new BadValueException(
                cause.error().code(), cause.error().sqlState(), cause.error().message(), true);
    }
}
