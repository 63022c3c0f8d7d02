package dev.penstock.expressions.functions;

import static dev.penstock.expressions.types.TypeRules.INT;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.penstock.expressions.kernels.JsonBytes;
import dev.penstock.expressions.kernels.JsonKeys;
import dev.penstock.expressions.kernels.Row;
import dev.penstock.expressions.tree.Term;
import dev.penstock.expressions.types.TypeRules;
import dev.penstock.sql.tree.Expression;
import dev.penstock.store.types.ColumnType;
import dev.penstock.store.types.ColumnType.Binary;
import dev.penstock.store.types.ColumnType.Json;
import dev.penstock.store.types.ColumnType.Real;
import dev.penstock.store.types.ColumnType.Text;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.List;
import java.util.stream.IntStream;

/** HASH: a signed 64-bit hash of any values. Users store its results, so they must stay the same in every release. */
final class HashFunction {
    private HashFunction() {}

    static void addTo(FunctionRegistry registry) {
        registry.define("HASH", FunctionDefinition.Kind.SCALAR_WITH_STAR, 1, FunctionRegistry.MANY, call -> {
            List<Term> values = call.clauses().has(Expression.Call.Modifier.STAR)
                    ? IntStream.range(0, call.size() / 2)
                            .mapToObj(column -> call.get(2 * column + 1))
                            .toList()
                    : call.all();
            return Calls.mapIncludingNulls(INT, values, row -> {
                MessageDigest digest = EncodingFunctions.digest("MD5");
                for (int index = 0; index < row.size(); index++) {
                    // No key holds a NUL, so it keeps the values apart.
                    digest.update((key(row, index, values.get(index).type()) + '\0').getBytes(UTF_8));
                }
                return ByteBuffer.wrap(digest.digest()).getLong();
            });
        });
    }

    /** Text that is the same for equal values, whatever their precision, and whether or not they are in a VARIANT. */
    private static String key(Row row, int index, ColumnType type) {
        if (row.isNull(index)) {
            return "";
        }
        if (TypeRules.isTemporal(type)) {
            return "@" + row.dateTime(index).toInstant();
        }
        if (TypeRules.isExact(type) || (type instanceof Real && Double.isFinite(row.real(index)))) {
            return JsonKeys.canonical(row.decimal(index).toString());
        }
        if (type instanceof Json) {
            return JsonKeys.canonical(row.text(index));
        }
        return type instanceof Text
                ? JsonBytes.quote(row.text(index))
                : (type instanceof Binary ? "x" : "") + row.asText(index);
    }
}
