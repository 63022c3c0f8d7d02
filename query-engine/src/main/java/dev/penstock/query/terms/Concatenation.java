package dev.penstock.query.terms;

import dev.penstock.store.types.ColumnType;
import java.util.List;

/** CONCAT and its operator. */
public final class Concatenation {
    private Concatenation() {}

    /** Spelt with DuckDB's operator, since its function passes over NULLs. */
    public static Term of(List<Term> terms) {
        if (terms.stream().allMatch(term -> term.type() instanceof ColumnType.Binary)) {
            return Term.of(ColumnType.Binary.BINARY, "%s", Term.join(" || ", terms));
        }
        return Term.of(
                ColumnType.Text.VARCHAR,
                "%s",
                Term.join(" || ", terms.stream().map(Coercions::text).toList()));
    }
}
