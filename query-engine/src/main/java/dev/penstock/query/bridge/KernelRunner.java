package dev.penstock.query.bridge;

import static dev.penstock.expressions.types.TypeRules.DATE;
import static dev.penstock.expressions.types.TypeRules.VARCHAR;
import static java.util.Objects.requireNonNull;

import dev.penstock.expressions.evaluation.KernelCompiler;
import dev.penstock.expressions.kernels.Batch;
import dev.penstock.expressions.kernels.Results;
import dev.penstock.expressions.tree.Term;
import dev.penstock.query.codegen.KernelCall;
import dev.penstock.query.driver.ChunkReader;
import dev.penstock.query.kernels.KernelFailure;
import dev.penstock.query.transfer.Transfer;
import dev.penstock.query.transfer.VectorWriter;
import dev.penstock.store.cancellation.Cancellation;
import dev.penstock.store.columns.BooleanColumn;
import dev.penstock.store.columns.Column;
import dev.penstock.store.columns.FixedColumn;
import dev.penstock.store.columns.TextColumn;
import dev.penstock.store.types.ColumnType;
import dev.penstock.store.types.ColumnType.Decimal;
import dev.penstock.store.types.ColumnType.Real;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.duckdb.DuckDBColumnType;
import org.duckdb.DuckDBDataChunkReader;
import org.duckdb.DuckDBFunctions;
import org.duckdb.DuckDBLogicalType;
import org.duckdb.DuckDBReadableVector;
import org.duckdb.DuckDBScalarFunctionBuilder;
import org.duckdb.DuckDBWritableVector;

/** Registers and runs the functions through which DuckDB evaluates a {@link KernelCall} in Java. Thread-safe. */
public final class KernelRunner {
    private record OpenCall(KernelCall call, Cancellation query) {}

    /** By the id that the SQL passes, since DuckDB's threads belong to no query. */
    private final Map<Long, OpenCall> open = new ConcurrentHashMap<>();

    /** Lets a query's SQL run its kernels until the scope closes. They stop when the query is cancelled. */
    public Cancellation.Scope open(List<KernelCall> calls, Cancellation query) {
        calls.forEach(call -> open.put(call.id(), new OpenCall(call, query)));
        return () -> calls.forEach(call -> open.remove(call.id()));
    }

    public void register(Connection connection) throws SQLException {
        for (DuckDBColumnType parameters : KernelCall.PARAMETER_TYPES) {
            for (DuckDBColumnType result : Stream.of(Transfer.values())
                    .map(transfer -> transfer.vectorType)
                    .distinct()
                    .toList()) {
                register(connection, parameters, result, false);
                register(connection, parameters, result, true);
            }
        }
    }

    private void register(
            Connection connection, DuckDBColumnType parameters, DuckDBColumnType result, boolean isVolatile)
            throws SQLException {
        try (DuckDBLogicalType varArgs = DuckDBLogicalType.of(parameters)) {
            DuckDBScalarFunctionBuilder function = DuckDBFunctions.scalarFunction()
                    .withName(KernelCall.functionName(parameters, result, isVolatile))
                    .withParameter(DuckDBColumnType.BIGINT)
                    .withVarArgs(varArgs)
                    .withReturnType(result)
                    .withVectorizedFunction(this::run);
            (isVolatile ? function.withVolatile() : function).register(connection);
        }
    }

    private void run(DuckDBDataChunkReader input, DuckDBWritableVector output) throws SQLException {
        int rows = (int) input.rowCount();
        if (rows == 0) {
            return;
        }
        OpenCall opened = requireNonNull(open.get(input.vector(0).getLong(0)));
        KernelCall call = opened.call();
        List<Column> columns = new ArrayList<>();
        for (Term parameter : call.parameters()) {
            columns.add(read(input.vector(columns.size() + 1), rows, call.parameterType(), parameter.type()));
        }
        try (Cancellation.Scope bound = opened.query().bind()) {
            Batch batch = new Batch(columns, rows);
            Column values =
                    KernelCompiler.compile(call.root(), call.parameters()).evaluate(batch, new BitSet());
            batch.report((row, error) -> {
                throw new KernelFailure(error.code(), error.sqlState(), String.valueOf(error.getMessage()));
            });
            new VectorWriter(Transfer.of(call.root().type()))
                    .write(values, IntStream.range(0, rows).toArray(), output);
        }
    }

    private static Column read(DuckDBReadableVector vector, int rows, DuckDBColumnType passedAs, ColumnType type)
            throws SQLException {
        Transfer transfer = Transfer.of(type);
        if (passedAs != DuckDBColumnType.VARCHAR || transfer == Transfer.TEXT || transfer == Transfer.HEX) {
            return ChunkReader.read(vector, rows, type);
        }
        TextColumn texts = (TextColumn) ChunkReader.read(vector, rows, VARCHAR);
        Column column = Results.newColumn(type);
        for (int row = 0; row < rows; row++) {
            if (texts.isNull(row)) {
                column.appendNull();
            } else {
                appendParsed(texts.getString(row), type, column);
            }
        }
        return column;
    }

    /** Parses what DuckDB's cast to VARCHAR makes of a number, boolean, date or time. */
    private static void appendParsed(String text, ColumnType type, Column column) {
        if (column instanceof BooleanColumn booleans) {
            booleans.append(Boolean.parseBoolean(text));
        } else if (type instanceof Real) {
            ((FixedColumn) column)
                    .appendDouble(
                            Double.parseDouble(text.replace("inf", "Infinity").replace("nan", "NaN")));
        } else if (type instanceof Decimal || type instanceof ColumnType.TimestampTz) {
            ((FixedColumn) column).appendUnscaled(new BigDecimal(text).unscaledValue());
        } else if (type.equals(DATE)) {
            ((FixedColumn) column).appendInt(Integer.parseInt(text));
        } else {
            ((FixedColumn) column).appendLong(Long.parseLong(text));
        }
    }
}
