package dev.penstock.query.translation;

import dev.penstock.expressions.tree.Term;
import dev.penstock.query.codegen.DuckDbSql;
import java.util.List;
import java.util.function.Function;

/** A bound GROUP BY clause. With no entries, all rows form one group. */
record GroupBy(List<Entry> entries) {
    /** Plain keys if the keyword is empty, and otherwise a ROLLUP or CUBE. */
    record Entry(String keyword, List<Term> keys) {}

    List<Term> keys() {
        return entries.stream().flatMap(entry -> entry.keys().stream()).toList();
    }

    /** The clause with a space before it, or nothing if there are no keys. */
    String sql(Function<Term, String> keySql) {
        List<String> parts = entries.stream()
                .filter(entry -> !entry.keys().isEmpty())
                .map(entry -> {
                    String keys = DuckDbSql.join(
                            ", ", entry.keys().stream().map(keySql).toList());
                    return entry.keyword().isEmpty() ? keys : entry.keyword() + " (" + keys + ")";
                })
                .toList();
        return parts.isEmpty() ? "" : " GROUP BY " + DuckDbSql.join(", ", parts);
    }
}
