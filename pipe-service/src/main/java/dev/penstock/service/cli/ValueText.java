package dev.penstock.service.cli;

import dev.penstock.store.types.ColumnType;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.HexFormat;

/** Values as people read them, in spellings that Penstock loads back unchanged. */
public final class ValueText {
    private ValueText() {}

    public static String of(Object value) {
        if (value instanceof BigDecimal decimal) {
            return decimal.toPlainString();
        }
        if (value instanceof Double number) {
            return ofDouble(number);
        }
        if (value instanceof byte[] bytes) {
            return HexFormat.of().withUpperCase().formatHex(bytes);
        }
        if (value instanceof LocalTime time) {
            return DateTimeFormatter.ISO_LOCAL_TIME.format(time);
        }
        if (value instanceof LocalDateTime timestamp) {
            return timestamp.toLocalDate() + " " + of(timestamp.toLocalTime());
        }
        return value instanceof Instant instant
                ? of(LocalDateTime.ofInstant(instant, ZoneOffset.UTC)) + "Z"
                : value.toString();
    }

    static boolean isNumber(ColumnType type) {
        return type instanceof ColumnType.Whole
                || type instanceof ColumnType.Decimal
                || type instanceof ColumnType.Real;
    }

    /** Java turns to exponents at ten million, long before people do. */
    private static String ofDouble(double value) {
        double magnitude = Math.abs(value);
        return magnitude >= 1e-6 && magnitude < 1e16
                ? BigDecimal.valueOf(value).stripTrailingZeros().toPlainString()
                : value == 0 ? "0" : Double.toString(value);
    }
}
