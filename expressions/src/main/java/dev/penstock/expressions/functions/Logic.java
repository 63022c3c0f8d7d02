package dev.penstock.expressions.functions;

import static dev.penstock.expressions.types.TypeRules.BOOLEAN;

import dev.penstock.expressions.kernels.AndOr;
import dev.penstock.expressions.tree.Call;
import dev.penstock.expressions.tree.Term;
import dev.penstock.store.columns.BooleanColumn;
import java.util.List;
import java.util.stream.Stream;

/** AND, OR, NOT and IS NULL, in SQL's three-valued logic. */
final class Logic {
    private Logic() {}

    static void addTo(FunctionRegistry registry) {
        registry.defineOperator("AND", 1, FunctionRegistry.MANY, call -> and(call.all()));
        registry.defineOperator("OR", 1, FunctionRegistry.MANY, call -> or(call.all()));
        registry.defineOperator("NOT", 1, 1, call -> not(call.get(0)));
        registry.defineOperator("IS NULL", 1, 1, call -> isNull(call.get(0)));
    }

    static Term and(List<Term> operands) {
        return connect(operands.stream().map(Coercions::condition).toList(), false);
    }

    static Term or(List<Term> operands) {
        return connect(operands.stream().map(Coercions::condition).toList(), true);
    }

    static Term not(Term operand) {
        return Calls.test(List.of(Coercions.condition(operand)), row -> !row.bool(0))
                .withSql("NOT {0}");
    }

    static Term isNull(Term operand) {
        return Calls.includingNulls(
                        BOOLEAN, List.of(operand), (row, result) -> ((BooleanColumn) result).append(row.isNull(0)))
                .withSql("{0} IS NULL")
                .neverFailing();
    }

    /** DuckDB's AND and OR evaluate every operand, so operands that can fail are guarded with CASE. */
    private static Term connect(List<Term> conditions, boolean deciding) {
        String operator = deciding ? " OR " : " AND ";
        int count = conditions.size();
        if (conditions.stream().skip(1).noneMatch(Term::canFail)) {
            return andOr(conditions, deciding).withSql(Templates.placeholders(0, count, operator));
        }
        // Halving keeps the SQL of a long chain shallow.
        List<Term> halves = Stream.of(conditions.subList(0, count / 2), conditions.subList(count / 2, count))
                .map(half -> half.size() == 1 ? half.get(0) : connect(half, deciding))
                .toList();
        return andOr(halves, deciding)
                .withSql("CASE WHEN {0} = " + deciding + " THEN " + deciding + " ELSE {0}" + operator + "{1} END");
    }

    private static Call andOr(List<Term> conditions, boolean deciding) {
        return new Call(BOOLEAN, conditions, operands -> new AndOr(operands, deciding)).neverFailing();
    }
}
