package dev.penstock.query.translation;

import dev.penstock.expressions.functions.Coercions;
import dev.penstock.expressions.functions.Comparisons;
import dev.penstock.expressions.tree.Term;
import dev.penstock.expressions.types.TypeRules;
import dev.penstock.query.codegen.DuckDbSql;
import dev.penstock.query.rows.ResultColumn;
import dev.penstock.sql.tree.QueryBody.SetOperation;
import dev.penstock.sql.tree.SqlException;
import dev.penstock.store.types.ColumnType;
import dev.penstock.store.types.ColumnType.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Translates UNION, INTERSECT and EXCEPT. */
record SetOperations(QueryTranslator queries) {
    /** DuckDB nests a chain of set operations, and limits nesting. */
    private static final int MAX_STEPS = 500;

    static List<ColumnType> commonTypes(List<Output> operands) {
        List<ColumnType> types = new ArrayList<>(operands.get(0).types());
        for (Output operand : operands) {
            if (operand.columns().size() != types.size()) {
                throw SqlException.invalid("The queries of a set operation need as many columns each, but have "
                        + types.size() + " and " + operand.columns().size() + ".");
            }
            for (int index = 0; index < types.size(); index++) {
                types.set(
                        index,
                        TypeRules.common(
                                types.get(index), operand.columns().get(index).type()));
            }
        }
        return types;
    }

    /** Combines the translated operands in their common types. */
    Output combine(SetOperation operation, List<Output> operands) {
        if (operation.steps().size() > MAX_STEPS) {
            throw SqlException.invalid("The query chains more than the limit of " + MAX_STEPS
                    + " set operations. Use VALUES to list rows.");
        }
        List<ColumnType> types = commonTypes(operands);
        List<ResultColumn> columns = columns(operands, types);
        boolean needsKeys = types.stream().anyMatch(Comparisons::needsEqualityKey);
        String sql = "(" + converted(operands.get(0), types).sql() + ")";
        for (int index = 1; index < operands.size(); index++) {
            SetOperation.Operator operator = operation.steps().get(index - 1).operator();
            Output right = converted(operands.get(index), types);
            sql = needsKeys && operator != SetOperation.Operator.UNION_ALL
                    ? "("
                            + comparingByKeys(operator, new Output(sql, columns), right)
                                    .sql() + ")"
                    : sql + " " + keyword(operator) + " (" + right.sql() + ")";
            DuckDbSql.checkSize(sql.length());
        }
        return new Output(sql, columns);
    }

    /**
     * The union of a recursive WITH entry. DuckDB requires its own UNION operator here, which compares text, so
     * VARIANTs are first rewritten to their canonical text.
     */
    Output recursiveUnion(SetOperation.Operator operator, Output anchor, Output step, List<ColumnType> types) {
        List<String> parts = Stream.of(anchor, step)
                .map(part -> converted(part, types))
                .map(part -> operator == SetOperation.Operator.UNION_ALL
                        ? part
                        : part.mapColumns(
                                (value, index) -> value.type() instanceof Json ? Comparisons.equalityKey(value) : value,
                                translation()))
                .map(part -> "(" + part.sql() + ")")
                .toList();
        return new Output(String.join(" " + keyword(operator) + " ", parts), columns(List.of(anchor, step), types));
    }

    /**
     * DuckDB's own operators would compare a VARIANT's text and a TIMESTAMP_TZ's offset, so these are written with
     * DISTINCT and joins.
     */
    private Output comparingByKeys(SetOperation.Operator operator, Output left, Output right) {
        String sql = left.sql() + " UNION ALL (" + right.sql() + ")";
        if (operator != SetOperation.Operator.UNION) {
            From kept = From.of(left, List.of(), translation());
            From other = From.of(right, List.of(), translation());
            List<Term> matches = IntStream.range(0, left.columns().size())
                    .mapToObj(index -> Comparisons.equalOrBothNull(
                            kept.fields().get(index).term(),
                            other.fields().get(index).term(),
                            translation().zone()))
                    .toList();
            sql = "SELECT * FROM " + kept.sql()
                    + (operator == SetOperation.Operator.EXCEPT ? " ANTI JOIN " : " SEMI JOIN ") + other.sql() + " ON "
                    + translation().writer().write(" AND ", matches);
        }
        return SelectTranslator.allOf(queries, Scope.empty(), new Output(sql, left.columns()), true, List.of());
    }

    private static List<ResultColumn> columns(List<Output> operands, List<ColumnType> types) {
        return IntStream.range(0, types.size())
                .mapToObj(index ->
                        new ResultColumn(operands.get(0).columns().get(index).name(), types.get(index)))
                .toList();
    }

    private Output converted(Output operand, List<ColumnType> types) {
        return operand.mapColumns(
                (value, index) -> Coercions.implicit(
                        value, types.get(index), translation().zone()),
                translation());
    }

    private static String keyword(SetOperation.Operator operator) {
        return operator.name().replace('_', ' ');
    }

    private Translation translation() {
        return queries.translation();
    }
}
