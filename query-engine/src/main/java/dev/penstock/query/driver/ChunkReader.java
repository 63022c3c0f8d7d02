package dev.penstock.query.driver;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.penstock.expressions.types.DuckDbTypes;
import dev.penstock.sql.tree.SqlException;
import dev.penstock.store.columns.BooleanColumn;
import dev.penstock.store.columns.ByteStrings;
import dev.penstock.store.columns.Bytes;
import dev.penstock.store.columns.Column;
import dev.penstock.store.columns.ColumnBatch;
import dev.penstock.store.columns.FixedColumn;
import dev.penstock.store.columns.TextColumn;
import dev.penstock.store.types.ColumnType;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HexFormat;
import java.util.List;
import java.util.StringJoiner;
import org.duckdb.DuckDBChunkedResult;
import org.duckdb.DuckDBDataChunkReader;
import org.duckdb.DuckDBReadableVector;
import org.jspecify.annotations.Nullable;

/** Copies a streamed DuckDB result into column batches, a vector at a time. For one thread at a time. */
public final class ChunkReader {
    /** A chunk of long strings is split into batches of about this size, so that the heap never holds all of it. */
    private static final long MAX_TEXT_BYTES = 4 << 20;

    /**
     * DuckDB's string: a 4-byte length, then the bytes if there are at most 12, or else a 4-byte prefix and a pointer.
     */
    private static final int STRING_WIDTH = 16;

    private static final int MAX_INLINE_BYTES = 12;

    private final DuckDBChunkedResult result;
    private final List<ColumnType> types;
    private final List<Vector> vectors = new ArrayList<>();
    private int chunkRows;
    private int nextRow;

    private record Vector(ColumnType type, ByteBuffer values, BitSet nulls) {
        int stringLength(int row) {
            return nulls.get(row) ? 0 : values.getInt(row * STRING_WIDTH);
        }
    }

    /** The result must be that of a query from {@link #readableSql}, with the same types. */
    public ChunkReader(DuckDBChunkedResult result, List<ColumnType> types) {
        this.result = result;
        this.types = types;
    }

    /**
     * Wraps a query so that each column has the physical type that this class reads. DuckDB drops the casts that do
     * nothing.
     */
    public static String readableSql(String query, List<ColumnType> types) {
        StringJoiner names = new StringJoiner(", ");
        StringJoiner values = new StringJoiner(", ");
        for (int index = 0; index < types.size(); index++) {
            names.add("c" + index);
            values.add(readable("c" + index, types.get(index)));
        }
        return "SELECT " + values + " FROM (" + query + ") result(" + names + ")";
    }

    /** The next batch, or null after the last. */
    public @Nullable ColumnBatch next() throws SQLException {
        while (nextRow == chunkRows) {
            if (!fetchChunk()) {
                return null;
            }
        }
        int first = nextRow;
        nextRow = endOfBatch(first);
        List<Column> columns = new ArrayList<>(vectors.size());
        for (Vector vector : vectors) {
            columns.add(copy(vector, first, nextRow - first));
        }
        return new ColumnBatch(columns, nextRow - first);
    }

    /** Copies a whole vector, such as an argument of a Java function. It must have the physical type that this class reads. */
    public static Column read(DuckDBReadableVector vector, int rows, ColumnType type) throws SQLException {
        return copy(new Vector(type, DriverInternals.values(vector), nulls(vector, rows)), 0, rows);
    }

    private static String readable(String column, ColumnType type) {
        if (type instanceof ColumnType.Binary) {
            // The driver refuses vectors of BLOBs.
            return "hex(" + column + "::BLOB)";
        }
        if (type instanceof ColumnType.Decimal decimal) {
            // Only the widest decimals take 16 bytes, as all of ours do.
            return column + "::DECIMAL(38," + decimal.scale() + ")";
        }
        return column + "::" + DuckDbTypes.name(type);
    }

    private static boolean isString(ColumnType type) {
        return type instanceof ColumnType.Text || type instanceof ColumnType.Json || type instanceof ColumnType.Binary;
    }

    private boolean fetchChunk() throws SQLException {
        vectors.clear();
        nextRow = 0;
        chunkRows = 0;
        if (!result.nextChunk()) {
            DriverInternals.checkError(result);
            return false;
        }
        DuckDBDataChunkReader chunk = result.chunk();
        chunkRows = Math.toIntExact(chunk.rowCount());
        for (int index = 0; index < types.size(); index++) {
            DuckDBReadableVector vector = chunk.vector(index);
            vectors.add(new Vector(types.get(index), DriverInternals.values(vector), nulls(vector, chunkRows)));
        }
        return true;
    }

    private static BitSet nulls(DuckDBReadableVector vector, int rows) {
        ByteBuffer validity = DriverInternals.validity(vector);
        if (validity == null) {
            return new BitSet();
        }
        BitSet nulls = BitSet.valueOf(validity).get(0, rows);
        nulls.flip(0, rows);
        return nulls;
    }

    private int endOfBatch(int first) {
        Vector[] strings =
                vectors.stream().filter(vector -> isString(vector.type)).toArray(Vector[]::new);
        long bytes = 0;
        int row = first;
        for (; row < chunkRows && bytes < MAX_TEXT_BYTES; row++) {
            for (Vector vector : strings) {
                bytes += vector.stringLength(row);
            }
        }
        return row;
    }

    private static Column copy(Vector vector, int first, int rows) throws SQLException {
        BitSet nulls = vector.nulls.get(first, first + rows);
        if (isString(vector.type)) {
            return new TextColumn(strings(vector, first, rows), null, rows, nulls);
        }
        if (vector.type instanceof ColumnType.Bool) {
            BitSet values = new BitSet(rows);
            for (int row = 0; row < rows; row++) {
                values.set(row, vector.values.get(first + row) != 0);
            }
            values.andNot(nulls);
            return new BooleanColumn(values, rows, nulls);
        }
        int width = FixedColumn.widthOf(vector.type);
        byte[] values = new byte[rows * width];
        if (vector.type instanceof ColumnType.Date) {
            narrowDays(vector, first, rows, values);
        } else {
            vector.values.get(first * width, values);
        }
        // DuckDB leaves stale bytes under a NULL, which must not reach a client or a segment.
        for (int row = nulls.nextSetBit(0); row >= 0; row = nulls.nextSetBit(row + 1)) {
            Arrays.fill(values, row * width, (row + 1) * width, (byte) 0);
        }
        return new FixedColumn(width, values, rows, nulls);
    }

    private static void narrowDays(Vector vector, int first, int rows, byte[] target) {
        for (int row = 0; row < rows; row++) {
            long days = vector.values.getLong((first + row) * Long.BYTES);
            if (days != (int) days && !vector.nulls.get(first + row)) {
                throw new SqlException("100046", "22003", "A date is out of range.", null);
            }
            Bytes.setInt(target, row * Integer.BYTES, (int) days);
        }
    }

    private static ByteStrings strings(Vector vector, int first, int rows) throws SQLException {
        byte[] offsets = new byte[(rows + 1) * Integer.BYTES];
        int total = 0;
        for (int row = 0; row < rows; row++) {
            total = Math.addExact(total, vector.stringLength(first + row));
            Bytes.setInt(offsets, (row + 1) * Integer.BYTES, total);
        }
        // The padding lets this loop, and later readers, move short strings as whole words.
        byte[] data = new byte[total + ByteStrings.SHORT];
        int at = 0;
        for (int row = first; row < first + rows; row++) {
            int length = vector.stringLength(row);
            if (length > MAX_INLINE_BYTES) {
                DriverInternals.copy(vector.values.getLong(row * STRING_WIDTH + Long.BYTES), data, at, length);
            } else if (length > 0) {
                Bytes.setInt(data, at, vector.values.getInt(row * STRING_WIDTH + Integer.BYTES));
                Bytes.setLong(data, at + Integer.BYTES, vector.values.getLong(row * STRING_WIDTH + Long.BYTES));
            }
            at += length;
        }
        ByteStrings strings = new ByteStrings(offsets, data, rows);
        return vector.type instanceof ColumnType.Binary ? unhex(strings) : strings;
    }

    private static ByteStrings unhex(ByteStrings digits) {
        ByteStrings values = new ByteStrings();
        for (int row = 0; row < digits.size(); row++) {
            byte[] value = HexFormat.of()
                    .parseHex(new String(
                            digits.data(), digits.start(row), digits.end(row) - digits.start(row), US_ASCII));
            values.append(value, 0, value.length);
        }
        return values;
    }
}
