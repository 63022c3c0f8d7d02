package dev.penstock.service.statements.show;

import dev.penstock.expressions.names.Names;
import dev.penstock.service.statements.objects.DefinitionKinds;
import dev.penstock.service.statements.session.LikeFilter;
import dev.penstock.sql.tree.Name;
import dev.penstock.sql.tree.ObjectKind;
import dev.penstock.sql.tree.ShowScope;
import dev.penstock.sql.tree.SqlException;
import dev.penstock.sql.tree.Statement;
import dev.penstock.store.definitions.Database;
import dev.penstock.store.definitions.Definition;
import dev.penstock.store.definitions.Definitions;
import dev.penstock.store.definitions.Integration;
import dev.penstock.store.definitions.Namespace;
import dev.penstock.store.definitions.NotificationIntegration;
import dev.penstock.store.definitions.QualifiedName;
import dev.penstock.store.definitions.Schema;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Finds the objects that a SHOW statement asks for, by its IN and LIKE clauses. */
record ObjectFinder(Definitions definitions, Namespace namespace) {
    /**
     * The matching objects of one kind. Without IN, the scope is the current schema, or the narrowest that can hold
     * them.
     */
    <T extends Definition> List<T> matching(Class<T> kind, Statement.ShowObjects show) {
        Predicate<QualifiedName> wanted = filter(kind, show);
        return sorted(kind).filter(object -> wanted.test(object.name())).toList();
    }

    /** Whether an object of the kind with some name is among those that the statement asks for. */
    Predicate<QualifiedName> filter(Class<? extends Definition> kind, Statement.ShowObjects show) {
        ShowScope.Level narrowest =
                kind == Database.class || kind == Integration.class || kind == NotificationIntegration.class
                        ? ShowScope.Level.ACCOUNT
                        : kind == Schema.class ? ShowScope.Level.DATABASE : ShowScope.Level.SCHEMA;
        ShowScope in = show.in() == null ? new ShowScope(narrowest, null) : show.in();
        if (in.level().compareTo(narrowest) > 0) {
            throw SqlException.invalid("A " + in.level().name().toLowerCase(Locale.ROOT) + " holds no "
                    + Definition.kindName(kind) + "s. Leave IN out.");
        }
        QualifiedName scope = scope(in);
        Predicate<String> like = LikeFilter.of(show.like());
        return name -> name.isInside(scope) && like.test(name.last());
    }

    <T extends Definition> Stream<T> sorted(Class<T> kind) {
        return definitions.all(kind).stream()
                .filter(object -> namespace.sees(object.name()))
                .sorted(Comparator.comparing(
                        object -> String.join("\0", object.name().parts())));
    }

    /** The database, schema or table that an IN clause names. Throws if it does not exist. */
    QualifiedName scope(ShowScope in) {
        return switch (in.level()) {
            case ACCOUNT -> QualifiedName.of();
            case DATABASE -> in.name() == null ? namespace.schemaName().parent() : resolve(Database.class, in.name());
            case SCHEMA -> in.name() == null ? namespace.schemaName() : resolve(Schema.class, in.name());
            case TABLE -> {
                if (in.name() == null) {
                    throw SqlException.invalid("IN TABLE needs the table's name.");
                }
                yield resolve(DefinitionKinds.orView(ObjectKind.TABLE, in.name(), namespace, definitions), in.name());
            }
        };
    }

    private QualifiedName resolve(Class<? extends Definition> kind, Name name) {
        return Names.resolve(kind, name, namespace, definitions).name();
    }
}
