package dev.penstock.service.statements.show;

import dev.penstock.query.rows.ResultBatches;
import dev.penstock.service.statements.session.ResultTable;
import dev.penstock.sql.tree.SqlException;
import dev.penstock.sql.tree.Statement;
import dev.penstock.store.definitions.Database;
import dev.penstock.store.definitions.Definition;
import dev.penstock.store.definitions.Definitions;
import dev.penstock.store.definitions.Namespace;
import dev.penstock.store.definitions.QualifiedName;
import dev.penstock.store.definitions.Schema;
import dev.penstock.store.definitions.Table;
import dev.penstock.store.tables.TableStore;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Executes SHOW TABLES, SCHEMAS or DATABASES HISTORY, which also lists those that UNDROP can bring back. */
public record ShowHistoryExecutor(TableStore store, Namespace namespace) {
    private record Entry(Definition object, @Nullable Instant droppedAt) {
        @Nullable
        String parent(int depth) {
            List<String> parts = object.name().parts();
            return depth < parts.size() - 1 ? parts.get(depth) : null;
        }
    }

    public ResultBatches execute(Statement.ShowHistory history) {
        Statement.ShowObjects show = history.objects();
        Class<? extends Definition> kind = switch (show.kind()) {
            case TABLE -> Table.class;
            case SCHEMA -> Schema.class;
            case DATABASE -> Database.class;
            default ->
                throw SqlException.invalid("Only TABLES, SCHEMAS and DATABASES have a HISTORY. Leave the word out.");
        };
        Definitions current = store.definitions().current();
        ObjectFinder finder = new ObjectFinder(current, namespace);
        List<Entry> entries = new ArrayList<>();
        finder.matching(kind, show).forEach(object -> entries.add(new Entry(object, null)));
        Predicate<QualifiedName> wanted = finder.filter(kind, show);
        store.droppedObjects().all().stream()
                .filter(dropped -> kind.isInstance(dropped.definition())
                        && wanted.test(dropped.definition().name()))
                .forEach(dropped -> entries.add(new Entry(dropped.definition(), dropped.droppedAt())));
        entries.sort(Comparator.comparing(
                entry -> String.join("\0", entry.object().name().parts())));

        ResultTable<Entry> result = new ResultTable<Entry>()
                .timestamp("created_on", entry -> null)
                .text("name", entry -> entry.object().name().last());
        if (kind != Database.class) {
            result.text("database_name", entry -> entry.parent(0));
        }
        if (kind == Table.class) {
            result.text("schema_name", entry -> entry.parent(1))
                    .text("kind", entry -> entry.object().name().temporary() ? "TEMPORARY" : "TABLE")
                    .text("comment", entry -> ((Table) entry.object()).comment())
                    .number(
                            "rows",
                            entry -> store.versions()
                                    .current((Table) entry.object())
                                    .rows())
                    .number("bytes", entry -> store.liveBytes((Table) entry.object()))
                    .text("retention_time", entry -> String.valueOf(((Table) entry.object()).retentionDays()));
        }
        return result.timestamp("dropped_on", Entry::droppedAt).of(entries);
    }
}
