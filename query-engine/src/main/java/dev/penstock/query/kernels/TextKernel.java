package dev.penstock.query.kernels;

import dev.penstock.copy.text.BadValue;
import dev.penstock.copy.text.Booleans;
import dev.penstock.copy.text.DateTimeFormat;
import dev.penstock.copy.text.Dates;
import dev.penstock.copy.text.DayOrder;
import dev.penstock.copy.text.Times;
import dev.penstock.copy.text.Timestamps;
import dev.penstock.store.types.ColumnType;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.Locale;
import java.util.function.Supplier;
import org.duckdb.DuckDBDataChunkReader;
import org.duckdb.DuckDBFunctions;
import org.duckdb.DuckDBReadableVector;
import org.duckdb.DuckDBWritableVector;

/**
 * Functions of DuckDB's that read text with the conversions of a load. Each takes the text, a format, a precision and
 * whether bad text gives NULL; all but the text are constants.
 */
public enum TextKernel {
    TEXT_TO_BOOLEAN("Boolean value"),
    TEXT_TO_DATE("Date"),
    TEXT_TO_TIME("Time"),
    TEXT_TO_TIMESTAMP("Timestamp"),
    TEXT_TO_INSTANT("Timestamp");

    /** The conversions read this far past the end of a value. */
    private static final int PADDING = 32;

    private final String noun;

    TextKernel(String noun) {
        this.noun = noun;
    }

    public static TextKernel of(ColumnType target) {
        if (target instanceof ColumnType.Timestamp timestamp) {
            return timestamp.zoned() ? TEXT_TO_INSTANT : TEXT_TO_TIMESTAMP;
        }
        if (target instanceof ColumnType.Time) {
            return TEXT_TO_TIME;
        }
        return target instanceof ColumnType.Date ? TEXT_TO_DATE : TEXT_TO_BOOLEAN;
    }

    public String functionName() {
        return name().toLowerCase(Locale.ROOT);
    }

    public void register(Connection connection, ZoneId zone) throws SQLException {
        DuckDBFunctions.scalarFunction()
                .withName(functionName())
                .withParameters(String.class, String.class, int.class, boolean.class)
                .withReturnType(long.class)
                .withVectorizedFunction((input, output) -> apply(input, output, zone))
                .register(connection);
    }

    private void apply(DuckDBDataChunkReader input, DuckDBWritableVector output, ZoneId zone) {
        if (input.rowCount() == 0) {
            return;
        }
        Conversion conversion = conversion(
                DateTimeFormat.of(input.vector(1).getString(0)), input.vector(2).getInt(0), zone);
        boolean lenient = input.vector(3).getBoolean(0);
        DuckDBReadableVector texts = input.vector(0);
        for (long row = 0; row < input.rowCount(); row++) {
            if (texts.isNull(row)) {
                output.setNull(row);
                continue;
            }
            byte[] text = texts.getString(row).getBytes(StandardCharsets.UTF_8);
            try {
                output.setLong(row, conversion.parse(Arrays.copyOf(text, text.length + PADDING), 0, text.length));
            } catch (BadValue bad) {
                if (!lenient) {
                    throw new KernelFailure(
                            bad.code(),
                            bad.sqlState(),
                            noun + " " + BadValue.quote(text, 0, text.length) + " is not recognized.");
                }
                output.setNull(row);
            }
        }
    }

    private Conversion conversion(DateTimeFormat format, int precision, ZoneId zone) {
        // A query has no file whose other values could prove an order, so it takes Snowflake's.
        Supplier<DayOrder> order = () -> DayOrder.MONTH_FIRST;
        return switch (this) {
            case TEXT_TO_BOOLEAN -> (bytes, from, to) -> Booleans.parse(bytes, from, to) ? 1 : 0;
            case TEXT_TO_DATE -> new Dates(format, order)::parse;
            case TEXT_TO_TIME -> new Times(format, precision)::parse;
            case TEXT_TO_TIMESTAMP -> new Timestamps(format, order, precision, null)::parse;
            case TEXT_TO_INSTANT -> new Timestamps(format, order, precision, zone)::parse;
        };
    }

    private interface Conversion {
        long parse(byte[] bytes, int from, int to);
    }
}
