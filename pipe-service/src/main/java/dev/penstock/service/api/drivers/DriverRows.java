package dev.penstock.service.api.drivers;

import static java.util.Objects.requireNonNull;

import dev.penstock.query.rows.ResultColumn;
import dev.penstock.query.rows.Rows;
import dev.penstock.service.api.wire.JsonChunks;
import dev.penstock.service.api.wire.WireValues;
import dev.penstock.service.statements.executions.Encoding;
import dev.penstock.service.statements.executions.Spool;
import dev.penstock.service.statements.session.SnowflakeType;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The form of a driver's result.
 *
 * @param valueCount how many values the statement takes, which a driver expects to hear with every result
 */
record DriverRows(int valueCount, boolean takesBatches, long maxRows, boolean forGo) implements Encoding {
    @Override
    public void write(Rows rows, Spool.Writer spool) throws IOException {
        List<SnowflakeType> types = rows.columns().stream()
                .map(column -> SnowflakeType.of(column.type()))
                .toList();
        Rows spelt = new Rows() {
            private long count;

            @Override
            public List<ResultColumn> columns() {
                return rows.columns();
            }

            @Override
            public @Nullable List<@Nullable Object> next() {
                // Asked even at the limit, since only a result that is read to its end is kept for RESULT_SCAN.
                List<@Nullable Object> row = rows.next();
                if (row == null || count++ == maxRows) {
                    return null;
                }
                List<@Nullable Object> values = new ArrayList<>(row.size());
                for (Object value : row) {
                    values.add(spell(value, types.get(values.size())));
                }
                return values;
            }

            @Override
            public void close() {}
        };
        new JsonChunks().write(spelt, spool);
    }

    /** Python's connector takes only TRUE for true, and counts a time's digits back from the end. */
    private @Nullable Object spell(@Nullable Object value, SnowflakeType type) {
        if (value instanceof Boolean truth) {
            return truth ? "TRUE" : "FALSE";
        }
        if (value instanceof LocalTime || value instanceof LocalDateTime || value instanceof Instant) {
            BigDecimal seconds =
                    new BigDecimal(WireValues.encode(value)).setScale(requireNonNull(type.scale()), RoundingMode.FLOOR);
            return forGo ? GoDriver.timestamp(seconds) : seconds;
        }
        return value;
    }
}
