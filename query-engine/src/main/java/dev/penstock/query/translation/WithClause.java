package dev.penstock.query.translation;

import dev.penstock.expressions.types.TypeRules;
import dev.penstock.query.codegen.DuckDbSql;
import dev.penstock.query.rows.ResultColumn;
import dev.penstock.sql.tree.Query;
import dev.penstock.sql.tree.Query.NamedQuery;
import dev.penstock.sql.tree.QueryBody.SetOperation;
import dev.penstock.sql.tree.SqlException;
import dev.penstock.store.types.ColumnType;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** A translated WITH clause, and the scope in which its names are known. */
final class WithClause {
    private final QueryTranslator queries;
    private final List<String> entries = new ArrayList<>();

    /** The recursive UNIONs with a TIMESTAMP_TZ. DuckDB keeps an instant once for each offset, so readers deduplicate. */
    private final Set<String> needDistinct = new HashSet<>();

    private Scope scope;
    private boolean recursive;
    private int selfReferences;

    WithClause(QueryTranslator queries, List<NamedQuery> namedQueries, Scope outer) {
        this.queries = queries;
        this.scope = outer;
        Set<String> names = new HashSet<>();
        for (NamedQuery named : namedQueries) {
            if (!names.add(named.name())) {
                throw SqlException.invalid("WITH defines " + named.name() + " twice.", named.position());
            }
            String name = queries.translation().uniqueName(named.name());
            Output output = define(named, "SELECT * FROM " + name).renamed(named.columns(), named.position());
            entries.add(name + " AS (" + output.sql() + ")");
            Output rows = new Output("SELECT * FROM " + name, output.columns());
            scope = scope.with(
                    named,
                    () -> needDistinct.contains(named.name())
                            ? SelectTranslator.allOf(queries, Scope.empty(), rows, true, List.of())
                            : rows);
        }
    }

    Scope scope() {
        return scope;
    }

    /** The clause with a space after it, or nothing if it has no entries. */
    String sql() {
        return entries.isEmpty() ? "" : (recursive ? "WITH RECURSIVE " : "WITH ") + DuckDbSql.join(", ", entries) + " ";
    }

    private Output define(NamedQuery named, String selfSql) {
        Query query = named.query();
        if (QueryTranslator.isBare(query)
                && query.body() instanceof SetOperation union
                && union.steps().size() == 1
                && isUnion(union.steps().get(0))) {
            return union(named, union, selfSql);
        }
        return queries.query(query, scope);
    }

    /**
     * Translates an entry that is a UNION. If its second query reads the entry itself, it is recursive and has the
     * first query's types.
     */
    private Output union(NamedQuery named, SetOperation union, String selfSql) {
        Output anchor = queries.body(union.first(), scope).renamed(named.columns(), named.position());
        List<ResultColumn> columns = anchor.columns().stream()
                .map(column -> new ResultColumn(column.name(), TypeRules.widest(column.type())))
                .toList();
        Output self = new Output(selfSql, columns);
        int referencesBefore = selfReferences;
        Output step = queries.body(union.steps().get(0).operand(), scope.with(named, () -> {
            selfReferences++;
            return self;
        }));
        if (selfReferences == referencesBefore) {
            return new SetOperations(queries).combine(union, List.of(anchor, step));
        }
        recursive = true;
        List<ColumnType> common = SetOperations.commonTypes(List.of(self, step));
        if (!common.equals(self.types())) {
            throw SqlException.invalid(
                    "The recursive part of " + named.name() + " needs the types " + common
                            + ". Cast the columns of its first part to them.",
                    named.position());
        }
        SetOperation.Operator operator = union.steps().get(0).operator();
        if (operator == SetOperation.Operator.UNION
                && common.stream().anyMatch(ColumnType.TimestampTz.class::isInstance)) {
            needDistinct.add(named.name());
        }
        return new SetOperations(queries).recursiveUnion(operator, anchor, step, common);
    }

    private static boolean isUnion(SetOperation.Step step) {
        return step.operator() == SetOperation.Operator.UNION_ALL || step.operator() == SetOperation.Operator.UNION;
    }
}
