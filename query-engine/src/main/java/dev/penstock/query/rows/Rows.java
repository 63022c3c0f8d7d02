package dev.penstock.query.rows;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A result as rows of boxed values, for an edge such as JSON or the shell. By its column's type, a value is a Long,
 * BigDecimal, Double, Boolean, byte[], String (text and JSON), LocalDate, LocalTime, LocalDateTime
 * (TIMESTAMP_NTZ), Instant (TIMESTAMP_LTZ) or OffsetDateTime (TIMESTAMP_TZ).
 */
public interface Rows extends AutoCloseable {
    List<ResultColumn> columns();

    /** The next row, or null after the last. A statement can still fail here, after rows have been read. */
    @Nullable
    List<@Nullable Object> next();

    @Override
    void close();
}
