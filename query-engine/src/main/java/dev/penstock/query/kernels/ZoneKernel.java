package dev.penstock.query.kernels;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Locale;
import org.duckdb.DuckDBFunctions;

/** Functions of DuckDB's that move a timestamp's count between UTC and the time zone. They also take its units per second. */
public enum ZoneKernel {
    TO_WALL_CLOCK,
    FROM_WALL_CLOCK;

    public String functionName() {
        return name().toLowerCase(Locale.ROOT);
    }

    public void register(Connection connection, ZoneId zone) throws SQLException {
        if (zone.normalized() instanceof ZoneOffset fixed) {
            // A macro spares the call into Java.
            int seconds = this == TO_WALL_CLOCK ? fixed.getTotalSeconds() : -fixed.getTotalSeconds();
            try (PreparedStatement create = connection.prepareStatement("CREATE MACRO " + functionName()
                    + "(units, per_second) AS units + per_second::BIGINT * " + seconds)) {
                create.execute();
            }
            return;
        }
        DuckDBFunctions.scalarFunction()
                .withName(functionName())
                .withParameters(long.class, long.class)
                .withReturnType(long.class)
                .withLongFunction((units, perSecond) ->
                        Math.addExact(units, perSecond * shift(Math.floorDiv(units, perSecond), zone)))
                .register(connection);
    }

    private int shift(long seconds, ZoneId zone) {
        return this == TO_WALL_CLOCK
                ? zone.getRules().getOffset(Instant.ofEpochSecond(seconds)).getTotalSeconds()
                : -zone.getRules()
                        .getOffset(LocalDateTime.ofEpochSecond(seconds, 0, ZoneOffset.UTC))
                        .getTotalSeconds();
    }
}
