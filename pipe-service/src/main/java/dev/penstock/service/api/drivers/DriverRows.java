package dev.penstock.service.api.drivers;

import static java.util.Objects.requireNonNull;

import dev.penstock.query.rows.ResultBatches;
import dev.penstock.service.api.wire.JsonChunks;
import dev.penstock.service.api.wire.WireValues;
import dev.penstock.service.statements.executions.Encoding;
import dev.penstock.service.statements.executions.Spool;
import dev.penstock.service.statements.session.SnowflakeType;
import dev.penstock.store.types.ColumnType;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.LocalTime;

/**
 * The form of a driver's result.
 *
 * @param valueCount how many values the statement takes, which a driver expects to hear with every result
 */
record DriverRows(int valueCount, boolean takesBatches, long maxRows, boolean forGo) implements Encoding {
    @Override
    public void write(ResultBatches result, Spool.Writer spool) throws IOException {
        JsonChunks.write(result.rows(), maxRows, this::format, spool);
    }

    /** Python's connector takes only TRUE for true, and counts a time's digits back from the end. */
    private String format(Object value, ColumnType type) {
        if (value instanceof Boolean truth) {
            return truth ? "TRUE" : "FALSE";
        }
        if (value instanceof LocalTime || value instanceof LocalDateTime || value instanceof Instant) {
            BigDecimal seconds = new BigDecimal(WireValues.encode(value))
                    .setScale(requireNonNull(SnowflakeType.of(type).scale()), RoundingMode.FLOOR);
            return WireValues.encode(forGo ? GoDriver.timestamp(seconds) : seconds);
        }
        return WireValues.encode(value);
    }
}
