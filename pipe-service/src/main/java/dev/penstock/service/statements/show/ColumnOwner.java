package dev.penstock.service.statements.show;

import dev.penstock.store.definitions.Definition;
import dev.penstock.store.definitions.Definitions;
import dev.penstock.store.definitions.Namespace;
import dev.penstock.store.definitions.QualifiedName;
import dev.penstock.store.definitions.Table;
import dev.penstock.store.definitions.TableColumn;
import dev.penstock.store.definitions.View;
import java.util.List;
import java.util.Optional;

/** A table or a view, as the listings of columns see it. */
public record ColumnOwner(Definition definition, List<TableColumn> columns, String comment) {
    /** The tables and views that a session sees, in order of name. */
    static List<ColumnOwner> all(Definitions definitions, Namespace namespace) {
        return new ObjectFinder(definitions, namespace)
                .sorted(Definition.class)
                .flatMap(object -> of(object).stream())
                .toList();
    }

    /** Empty for any other kind of object. */
    public static Optional<ColumnOwner> of(Definition object) {
        if (object instanceof View view) {
            return Optional.of(new ColumnOwner(view, view.asTableColumns(), view.comment()));
        }
        return object instanceof Table table
                ? Optional.of(new ColumnOwner(table, table.columns(), table.comment()))
                : Optional.empty();
    }

    public QualifiedName name() {
        return definition.name();
    }
}
