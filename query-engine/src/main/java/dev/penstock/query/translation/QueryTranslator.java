package dev.penstock.query.translation;

import dev.penstock.expressions.functions.terms.TypeRules;
import dev.penstock.query.rows.ResultColumn;
import dev.penstock.query.terms.Casts;
import dev.penstock.query.terms.Coercions;
import dev.penstock.query.terms.Term;
import dev.penstock.sql.tree.Query;
import dev.penstock.sql.tree.QueryBody;
import dev.penstock.sql.tree.QueryBody.SetOperation;
import dev.penstock.sql.tree.SqlException;
import dev.penstock.store.types.ColumnType;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.IntStream;

/** Translates a query's outer structure: WITH, set operations, VALUES and the row limit. */
record QueryTranslator(Translation translation) {
    /** DuckDB nests a chain of set operations, and limits nesting. */
    private static final int MAX_SET_OPERATIONS = 500;

    Output query(Query query, Scope outer) {
        WithClause with = new WithClause(this, query.with(), outer);
        Output output = ordered(query, with.scope());
        String limit = (query.limit() == null ? "" : " LIMIT " + query.limit())
                + (query.offset() == 0 ? "" : " OFFSET " + query.offset());
        return new Output(with.sql() + output.sql() + limit, output.columns());
    }

    /** The query with its columns converted as an assignment would. Each value of a bare VALUES converts by itself. */
    Output assigned(Query query, List<ColumnType> targets) {
        if (query.body() instanceof QueryBody.Values values
                && query.with().isEmpty()
                && query.orderBy().isEmpty()
                && query.limit() == null
                && query.offset() == 0) {
            checkCount(values.rows().get(0).size(), targets);
            Optional<Query> batch = LiteralRows.asBatch(values, targets);
            if (batch.isPresent()) {
                return assigned(batch.get(), targets);
            }
            // A conversion costs DuckDB much time and memory for each place where it is written, so text converts by
            // the column.
            return values(
                            values,
                            Scope.EMPTY,
                            (column, terms) ->
                                    terms.stream().allMatch(term -> term.literal() != null || term.equals(Term.NULL))
                                                    && terms.stream().anyMatch(term -> term.literal() != null)
                                            ? Coercions.unify(terms)
                                            : terms.stream()
                                                    .map(term -> Casts.cast(term, targets.get(column)))
                                                    .toList())
                    .converted(targets, translation);
        }
        Output output = query(query, Scope.EMPTY);
        checkCount(output.columns().size(), targets);
        return output.converted(targets, translation);
    }

    private static void checkCount(int values, List<ColumnType> targets) {
        if (values != targets.size()) {
            throw new SqlException(
                    "002020",
                    "21S01",
                    "Insert value list does not match column list: expecting " + targets.size() + " but got " + values
                            + ".",
                    null);
        }
    }

    Output body(QueryBody body, Scope scope) {
        if (body instanceof QueryBody.Select select) {
            return new SelectTranslator(this, scope).select(select, List.of());
        }
        if (body instanceof QueryBody.Values values) {
            return values(values, scope, (column, terms) -> Coercions.unify(terms));
        }
        if (body instanceof SetOperation operation) {
            List<Output> operands = new ArrayList<>(List.of(body(operation.first(), scope)));
            operation.steps().forEach(step -> operands.add(body(step.operand(), scope)));
            return combine(operation, operands, commonTypes(operands));
        }
        return query((Query) body, scope);
    }

    /** Joins the translated operands of a set operation, as the given types. */
    Output combine(SetOperation operation, List<Output> operands, List<ColumnType> types) {
        if (operation.steps().size() > MAX_SET_OPERATIONS) {
            throw SqlException.invalid("The query chains more than the limit of " + MAX_SET_OPERATIONS
                    + " set operations. Use VALUES to list rows.");
        }
        Output first = operands.get(0).converted(types, translation);
        StringBuilder sql = new StringBuilder("(" + first.sql() + ")");
        for (int index = 1; index < operands.size(); index++) {
            String operator = operation.steps().get(index - 1).operator().name().replace('_', ' ');
            sql.append(" " + operator + " ("
                    + operands.get(index).converted(types, translation).sql() + ")");
        }
        return new Output(sql.toString(), first.columns());
    }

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

    private Output ordered(Query query, Scope scope) {
        SelectTranslator selects = new SelectTranslator(this, scope);
        if (query.body() instanceof QueryBody.Select select) {
            return selects.select(select, query.orderBy());
        }
        return selects.allOf(body(query.body(), scope), query.orderBy());
    }

    private Output values(QueryBody.Values values, Scope scope, BiFunction<Integer, List<Term>, List<Term>> typing) {
        ExpressionTranslator expressions = new ExpressionTranslator(this, scope);
        List<List<Term>> columns = IntStream.range(0, values.rows().get(0).size())
                .mapToObj(column -> typing.apply(
                        column,
                        values.rows().stream()
                                .map(row -> expressions.translate(row.get(column)))
                                .toList()))
                .toList();
        List<List<Term>> rows = IntStream.range(0, values.rows().size())
                .mapToObj(row -> columns.stream().map(column -> column.get(row)).toList())
                .toList();
        List<ResultColumn> results = IntStream.range(0, columns.size())
                .mapToObj(index -> new ResultColumn(
                        "COLUMN" + (index + 1), columns.get(index).get(0).type()))
                .toList();
        return ConstantRows.suits(values.rows().stream().flatMap(List::stream).toList())
                ? ConstantRows.of(rows, results, translation)
                : new Output(ConstantRows.valuesSql(rows), results);
    }
}
