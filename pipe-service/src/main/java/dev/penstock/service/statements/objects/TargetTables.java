package dev.penstock.service.statements.objects;

import dev.penstock.expressions.names.Names;
import dev.penstock.expressions.names.Suggestions;
import dev.penstock.sql.tree.Name;
import dev.penstock.sql.tree.Position;
import dev.penstock.sql.tree.SqlException;
import dev.penstock.store.columns.ColumnBatch;
import dev.penstock.store.definitions.Definitions;
import dev.penstock.store.definitions.Namespace;
import dev.penstock.store.definitions.Stream;
import dev.penstock.store.definitions.Table;
import dev.penstock.store.definitions.TableColumn;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.IntFunction;

/** Resolves and checks what a statement that changes rows names: its table and that table's columns. */
public final class TargetTables {
    private TargetTables() {}

    public static Table resolve(Name name, Namespace namespace, Definitions definitions) {
        if (definitions
                .find(Stream.class, Names.qualify(Table.class, name, namespace))
                .isPresent()) {
            throw SqlException.invalid(
                    name + " is a stream, which can only be read. Change its table.", name.position());
        }
        return Names.resolve(Table.class, name, namespace, definitions);
    }

    /** The columns of these names, none of which may be given twice. */
    public static List<TableColumn> columns(Table table, List<String> names, Position position) {
        Set<TableColumn> columns = new LinkedHashSet<>();
        for (String name : names) {
            TableColumn column = table.column(name)
                    .orElseThrow(() -> new SqlException(
                            "000904",
                            "42000",
                            "Table " + table.name() + " has no column " + name + "."
                                    + Suggestions.didYouMean(
                                            name,
                                            table.columns().stream()
                                                    .map(TableColumn::name)
                                                    .toList()),
                            position));
            if (!columns.add(column)) {
                throw SqlException.invalid("Column " + name + " is listed twice.", position);
            }
        }
        return List.copyOf(columns);
    }

    /** Fails on a NULL in a NOT NULL column. {@code ending} finishes the message, given the index of the row in the batch. */
    public static void requireNotNull(Table table, ColumnBatch batch, IntFunction<String> ending) {
        for (int index = 0; index < table.columns().size(); index++) {
            TableColumn column = table.columns().get(index);
            int firstNull = batch.column(index).nulls().nextSetBit(0);
            if (firstNull >= 0 && !column.nullable()) {
                throw new SqlException(
                        "100072",
                        "22000",
                        "NULL result in a non-nullable column: " + column.name() + ending.apply(firstNull),
                        null);
            }
        }
    }
}
