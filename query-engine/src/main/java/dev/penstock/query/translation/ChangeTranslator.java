package dev.penstock.query.translation;

import static dev.penstock.store.types.ColumnType.Whole.INT;

import dev.penstock.expressions.binder.Binder;
import dev.penstock.expressions.functions.Casts;
import dev.penstock.expressions.functions.Destination;
import dev.penstock.expressions.tree.Term;
import dev.penstock.query.codegen.DuckDbSql;
import dev.penstock.query.rows.ResultColumn;
import dev.penstock.query.scan.RowSource;
import dev.penstock.sql.tree.SqlException;
import dev.penstock.store.definitions.Table;
import dev.penstock.store.definitions.TableColumn;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Translates an UPDATE or a MERGE into a query for the changes that it makes. Each row has the index of the action that
 * applies, the target row's segment id and position, and then a value for each of the {@link #assignedColumns}, which is
 * NULL unless that action gives it. Target rows come in order of segment and position, and new rows after them.
 */
public final class ChangeTranslator {
    public static final int ACTION = 0;
    public static final int SEGMENT = 1;
    public static final int POSITION = 2;
    public static final int FIRST_VALUE = 3;

    private final Translation translation;
    private final Table table;
    private final List<RowAction> actions;
    private final TargetJoin join;

    private ChangeTranslator(RowMatch match, List<RowAction> actions, Environment environment) {
        this.translation = new Translation(environment, match.statement());
        this.table = match.table();
        this.actions = actions;
        this.join = new TargetJoin(
                translation, match, actions.stream().anyMatch(action -> action.kind() == RowAction.Kind.INSERT));
    }

    /** {@code keyColumns} is told which of the target's columns the match depends on. */
    public static Plan plan(
            RowMatch match, List<RowAction> actions, Environment environment, Consumer<List<TableColumn>> keyColumns) {
        ChangeTranslator translator = new ChangeTranslator(match, actions, environment);
        keyColumns.accept(translator.join.keyColumns());
        return translator.plan();
    }

    /** The columns for which any action has a value, in the table's order. */
    public static List<TableColumn> assignedColumns(Table table, List<RowAction> actions) {
        return table.columns().stream()
                .filter(column ->
                        actions.stream().anyMatch(action -> action.values().containsKey(column)))
                .toList();
    }

    private Plan plan() {
        List<List<Term>> conditions = actions.stream()
                .map(action -> QueryResolver.refuseAggregates(
                        "WHEN", QueryResolver.conjuncts(action.condition(), binderOf(action))))
                .toList();
        List<Map<TableColumn, Term>> values =
                actions.stream().map(this::bindValues).toList();
        join.prepare(Stream.concat(
                        conditions.stream().flatMap(List::stream),
                        values.stream().flatMap(each -> each.values().stream()))
                .toList());

        String action = translation.uniqueName("action");
        String segment = join.sql(RowSource.SEGMENT_ID);
        List<String> items = new ArrayList<>(List.of(action + "::BIGINT", segment, join.sql(RowSource.SEGMENT_ROW)));
        List<ResultColumn> columns = new ArrayList<>();
        Stream.of("ACTION", "SEGMENT", "POSITION").forEach(name -> columns.add(new ResultColumn(name, INT)));
        for (TableColumn column : assignedColumns(table, actions)) {
            items.add(valueSql(column, action, values));
            columns.add(new ResultColumn(column.name(), column.type()));
        }
        return join.finish(
                "SELECT " + DuckDbSql.join(", ", items) + " FROM (SELECT *, " + actionSql(segment, conditions) + " AS "
                        + action + join.steps.sql() + ") WHERE " + action + " IS NOT NULL ORDER BY 2 NULLS LAST, 3, "
                        + join.sourceOrderSql(),
                columns);
    }

    /** The index of the first action that applies to a row, or NULL. */
    private String actionSql(String segment, List<List<Term>> conditions) {
        StringBuilder matched = new StringBuilder();
        StringBuilder unmatched = new StringBuilder();
        for (int index = 0; index < actions.size(); index++) {
            String condition = conditions.get(index).isEmpty()
                    ? "TRUE"
                    : join.steps.writer().write(" AND ", conditions.get(index));
            (actions.get(index).kind() == RowAction.Kind.INSERT ? unmatched : matched)
                    .append(" WHEN " + condition + " THEN " + index);
        }
        // Nested, so that a clause's condition is evaluated only for rows of its kind, and cannot fail on the others.
        return "CASE WHEN " + segment + " IS NULL THEN " + caseSql("", unmatched) + " ELSE " + caseSql("", matched)
                + " END";
    }

    private String valueSql(TableColumn column, String action, List<Map<TableColumn, Term>> values) {
        StringBuilder branches = new StringBuilder();
        for (int index = 0; index < values.size(); index++) {
            Term value = values.get(index).get(column);
            if (value != null) {
                branches.append(
                        " WHEN " + index + " THEN " + join.steps.writer().write(value));
            }
        }
        return caseSql(" " + action, branches);
    }

    private static String caseSql(String subject, StringBuilder branches) {
        return branches.isEmpty() ? "NULL" : "CASE" + subject + branches + " END";
    }

    private Map<TableColumn, Term> bindValues(RowAction action) {
        int given = Field.shown(join.source.fields()).size();
        if (action.byName() && given != table.columns().size()) {
            throw SqlException.invalid(
                    "ALL BY NAME needs a source with the " + table.columns().size() + " columns of " + table.name()
                            + " and no others, but it has " + given + ".");
        }
        Binder binder = action.byName() ? join.sourceBinder : binderOf(action);
        Map<TableColumn, Term> values = new LinkedHashMap<>();
        action.values()
                .forEach((column, expression) -> values.put(
                        column,
                        binder.withPosition(() -> Casts.cast(
                                binder.bind(expression, Destination.of(column.type())),
                                column.type(),
                                translation.zone()))));
        QueryResolver.refuseAggregates(
                action.kind() == RowAction.Kind.INSERT ? "VALUES" : "SET", List.copyOf(values.values()));
        return values;
    }

    /** A new row has no target row, so its clause sees only the source, and a name that both have is not ambiguous there. */
    private Binder binderOf(RowAction action) {
        return action.kind() == RowAction.Kind.INSERT ? join.sourceBinder : join.binder;
    }
}
