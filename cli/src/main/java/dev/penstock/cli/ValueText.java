package dev.penstock.cli;

import dev.penstock.service.api.wire.WireValues;
import dev.penstock.store.types.ColumnType;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;

/** Formats values for display, in forms that Penstock loads back unchanged. */
public final class ValueText {
    private ValueText() {}

    public static String of(Object value) {
        if (value instanceof Number || value instanceof byte[]) {
            return WireValues.encode(value);
        }
        if (value instanceof LocalTime time) {
            return DateTimeFormatter.ISO_LOCAL_TIME.format(time);
        }
        if (value instanceof LocalDateTime timestamp) {
            return timestamp.toLocalDate() + " " + of(timestamp.toLocalTime());
        }
        if (value instanceof OffsetDateTime timestamp) {
            return of(timestamp.toLocalDateTime()) + timestamp.getOffset();
        }
        return value instanceof Instant instant ? of(instant.atOffset(ZoneOffset.UTC)) : value.toString();
    }

    static boolean isNumber(ColumnType type) {
        return type instanceof ColumnType.Whole
                || type instanceof ColumnType.Decimal
                || type instanceof ColumnType.Real;
    }
}
