package dev.penstock.query.bridge;

import dev.penstock.expressions.functions.terms.Results;
import dev.penstock.query.kernels.KernelFailure;
import dev.penstock.query.terms.KernelCall;
import dev.penstock.query.terms.Transfer;
import dev.penstock.query.terms.VectorWriter;
import dev.penstock.store.cancellation.Cancellation;
import dev.penstock.store.columns.BooleanColumn;
import dev.penstock.store.columns.Column;
import dev.penstock.store.columns.FixedColumn;
import dev.penstock.store.columns.TextColumn;
import dev.penstock.store.types.ColumnType;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.duckdb.DuckDBColumnType;
import org.duckdb.DuckDBDataChunkReader;
import org.duckdb.DuckDBFunctions;
import org.duckdb.DuckDBLogicalType;
import org.duckdb.DuckDBReadableVector;
import org.duckdb.DuckDBScalarFunctionBuilder;
import org.duckdb.DuckDBWritableVector;

/** The functions of DuckDB's that run a {@link KernelCall}, so that SELECT computes just what COPY does. */
public final class KernelRunner {
    private final ZoneId zone;

    /** By the id that a query's connection passes to each call, since DuckDB's threads know no query of their own. */
    private final Map<String, Cancellation> queries = new ConcurrentHashMap<>();

    private final AtomicLong lastId = new AtomicLong();

    public KernelRunner(ZoneId zone) {
        this.zone = zone;
    }

    /** Makes the kernels that a connection runs stop on a cancellation, until the scope closes. */
    public Cancellation.Scope stopOn(Cancellation cancellation, Connection connection) throws SQLException {
        String id = String.valueOf(lastId.incrementAndGet());
        try (Statement statement = connection.createStatement()) {
            statement.execute("SET VARIABLE " + KernelCall.QUERY_VARIABLE + " = '" + id + "'");
        }
        queries.put(id, cancellation);
        return () -> queries.remove(id);
    }

    public void register(Connection connection) throws SQLException {
        for (Transfer result : Transfer.values()) {
            register(connection, result, false);
            register(connection, result, true);
        }
    }

    private void register(Connection connection, Transfer result, boolean isVolatile) throws SQLException {
        try (DuckDBLogicalType text = DuckDBLogicalType.of(DuckDBColumnType.VARCHAR)) {
            DuckDBScalarFunctionBuilder function = DuckDBFunctions.scalarFunction()
                    .withName(KernelCall.runnerName(result, isVolatile))
                    .withVarArgs(text)
                    .withReturnType(result.vectorType)
                    .withVectorizedFunction((input, output) -> run(input, result, output));
            (isVolatile ? function.withVolatile() : function).register(connection);
        }
    }

    private void run(DuckDBDataChunkReader input, Transfer result, DuckDBWritableVector output) {
        int rows = (int) input.rowCount();
        if (rows == 0) {
            return;
        }
        KernelCall call = KernelCall.parse(input.vector(0).getString(0));
        List<Column> columns = new ArrayList<>();
        for (ColumnType type : call.columnTypes()) {
            columns.add(read(input.vector(columns.size() + 2), rows, type));
        }
        Cancellation query = queries.getOrDefault(input.vector(1).getString(0), new Cancellation());
        try (Cancellation.Scope bound = query.bind()) {
            Column values = call.bind(zone).newKernel().apply(columns, rows, (row, fault) -> {
                throw new KernelFailure(fault.code(), fault.sqlState(), String.valueOf(fault.getMessage()));
            });
            new VectorWriter(result).write(values, IntStream.range(0, rows).toArray(), output);
        }
    }

    private static Column read(DuckDBReadableVector texts, int rows, ColumnType type) {
        Column column = Results.newColumn(type);
        Transfer transfer = Transfer.of(type);
        for (int row = 0; row < rows; row++) {
            if (texts.isNull(row)) {
                column.appendNull();
            } else {
                append(texts.getString(row), transfer, column);
            }
        }
        return column;
    }

    /** The text is what DuckDB's cast makes of the value. */
    private static void append(String text, Transfer transfer, Column column) {
        switch (transfer) {
            case TEXT -> ((TextColumn) column).append(text);
            case HEX -> ((TextColumn) column).append(HexFormat.of().parseHex(text), 0, text.length() / 2);
            case BOOLEAN -> ((BooleanColumn) column).append(Boolean.parseBoolean(text));
            case LONG -> ((FixedColumn) column).appendLong(Long.parseLong(text));
            case DAYS -> ((FixedColumn) column).appendInt(Integer.parseInt(text));
            case SHORT_DECIMAL, WIDE_DECIMAL ->
                ((FixedColumn) column).appendUnscaled(new BigDecimal(text).unscaledValue());
            case DOUBLE ->
                ((FixedColumn) column)
                        .appendDouble(Double.parseDouble(
                                text.replace("inf", "Infinity").replace("nan", "NaN")));
        }
    }
}
