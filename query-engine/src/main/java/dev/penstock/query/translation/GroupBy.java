package dev.penstock.query.translation;

import dev.penstock.expressions.tree.Term;
import dev.penstock.query.codegen.DuckDbSql;
import java.util.List;
import java.util.function.Function;

/** A bound GROUP BY clause. With no entries, all rows form one group. */
record GroupBy(List<Entry> entries) {
    /** Plain keys if the keyword is empty, and otherwise a ROLLUP or CUBE, or the {@code sets} of GROUPING SETS. */
    record Entry(String keyword, List<Term> keys, List<Entry> sets) {
        Entry(String keyword, List<Term> keys) {
            this(keyword, keys, List.of());
        }

        static Entry ofSets(List<Entry> sets) {
            return new Entry(
                    "GROUPING SETS",
                    sets.stream().flatMap(set -> set.keys().stream()).toList(),
                    sets);
        }

        boolean isEmpty() {
            return keys.isEmpty() && sets.isEmpty();
        }

        private String sql(Function<Term, String> keySql) {
            String list = DuckDbSql.join(
                    ", ",
                    sets.isEmpty()
                            ? keys.stream().map(keySql).toList()
                            : sets.stream()
                                    .map(set -> "(" + set.sql(keySql) + ")")
                                    .toList());
            return keyword.isEmpty() ? list : keyword + " (" + list + ")";
        }
    }

    boolean isEmpty() {
        return entries.stream().allMatch(Entry::isEmpty);
    }

    List<Term> keys() {
        return entries.stream().flatMap(entry -> entry.keys().stream()).toList();
    }

    /** The clause with a space before it, or nothing if there are no keys. */
    String sql(Function<Term, String> keySql) {
        List<String> parts = entries.stream()
                .filter(entry -> !entry.isEmpty())
                .map(entry -> entry.sql(keySql))
                .toList();
        return parts.isEmpty() ? "" : " GROUP BY " + DuckDbSql.join(", ", parts);
    }
}
