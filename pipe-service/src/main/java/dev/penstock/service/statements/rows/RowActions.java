package dev.penstock.service.statements.rows;

import dev.penstock.query.translation.RowAction;
import dev.penstock.service.statements.objects.TargetTables;
import dev.penstock.sql.tree.Expression;
import dev.penstock.sql.tree.MergeClause;
import dev.penstock.sql.tree.Position;
import dev.penstock.sql.tree.Relation;
import dev.penstock.sql.tree.SetItem;
import dev.penstock.sql.tree.SqlException;
import dev.penstock.store.definitions.Table;
import dev.penstock.store.definitions.TableColumn;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Resolves the columns that a SET clause or a clause of a MERGE assigns to. */
record RowActions(Table table, Relation.@Nullable Alias alias) {
    RowAction of(MergeClause clause) {
        Expression condition = clause.condition();
        if (clause.action() instanceof MergeClause.UpdateSet update) {
            return update(condition, update.set());
        }
        if (clause.action() instanceof MergeClause.InsertValues insert) {
            return insert(condition, insert, clause.position());
        }
        if (clause.action() instanceof MergeClause.DeleteRow) {
            return new RowAction(RowAction.Kind.DELETE, condition, Map.of(), Set.of(), false);
        }
        Map<TableColumn, Expression> values = new LinkedHashMap<>();
        table.columns()
                .forEach(column -> values.put(column, new Expression.Column(null, column.name(), clause.position())));
        return new RowAction(
                clause.action().inserts() ? RowAction.Kind.INSERT : RowAction.Kind.UPDATE,
                condition,
                values,
                Set.of(),
                true);
    }

    RowAction update(@Nullable Expression condition, List<SetItem> set) {
        set.forEach(this::requireOfTarget);
        List<TableColumn> columns = TargetTables.columns(
                table,
                set.stream().map(item -> item.column().last()).toList(),
                set.get(0).column().position());
        return action(
                RowAction.Kind.UPDATE,
                condition,
                columns,
                set.stream().map(SetItem::value).toList(),
                new HashSet<>());
    }

    private RowAction insert(@Nullable Expression condition, MergeClause.InsertValues insert, Position position) {
        List<TableColumn> columns =
                insert.columns().isEmpty() ? table.columns() : TargetTables.columns(table, insert.columns(), position);
        if (columns.size() != insert.values().size()) {
            throw new SqlException(
                    "002020",
                    "21S01",
                    "Insert value list does not match column list: expecting " + columns.size() + " but got "
                            + insert.values().size() + ".",
                    position);
        }
        Set<TableColumn> omitted = new HashSet<>(table.columns());
        columns.forEach(omitted::remove);
        return action(RowAction.Kind.INSERT, condition, columns, insert.values(), omitted);
    }

    private static RowAction action(
            RowAction.Kind kind,
            @Nullable Expression condition,
            List<TableColumn> columns,
            List<Expression> stated,
            Set<TableColumn> defaulted) {
        Map<TableColumn, Expression> values = new LinkedHashMap<>();
        for (int index = 0; index < columns.size(); index++) {
            if (stated.get(index) instanceof Expression.Default) {
                defaulted.add(columns.get(index));
            } else {
                values.put(columns.get(index), stated.get(index));
            }
        }
        return new RowAction(kind, condition, values, defaulted, false);
    }

    private void requireOfTarget(SetItem item) {
        List<String> parts = item.column().parts();
        String owner = parts.size() < 2 ? null : parts.get(parts.size() - 2);
        if (owner != null && !owner.equals(table.name().last()) && !(alias != null && owner.equals(alias.name()))) {
            throw SqlException.invalid(
                    "SET can change only the columns of " + table.name() + ", not " + item.column() + ".",
                    item.column().position());
        }
    }
}
