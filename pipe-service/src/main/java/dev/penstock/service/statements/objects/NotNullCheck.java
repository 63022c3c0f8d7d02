package dev.penstock.service.statements.objects;

import dev.penstock.expressions.names.Names;
import dev.penstock.query.rows.Rows;
import dev.penstock.service.statements.session.QueryRunner;
import dev.penstock.service.statements.session.Result;
import dev.penstock.sql.parser.SqlParser;
import dev.penstock.sql.parser.SqlText;
import dev.penstock.sql.tree.ColumnChange;
import dev.penstock.sql.tree.Name;
import dev.penstock.sql.tree.Query;
import dev.penstock.sql.tree.SqlException;
import dev.penstock.sql.tree.Statement;
import dev.penstock.store.cancellation.Cancellation;
import dev.penstock.store.catalog.StoreException;
import dev.penstock.store.commit.Participant;
import dev.penstock.store.definitions.Namespace;
import dev.penstock.store.definitions.QualifiedName;
import dev.penstock.store.definitions.Table;
import dev.penstock.store.definitions.TableColumn;
import dev.penstock.store.tables.TableStore;
import dev.penstock.store.versions.SegmentCatalog;
import dev.penstock.store.versions.Snapshot;
import dev.penstock.store.versions.TableSegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * Executes ALTER COLUMN, and lets a column become NOT NULL only if no row has NULL in it. A query checks the rows while
 * loads go on, and the commit checks the null counts of the segments that have arrived since.
 *
 * @param edits commits an edit, provided that the participant passes
 */
public record NotNullCheck(
        TableStore store, QueryRunner queries, BiFunction<Participant, Function<DraftEditor, String>, Result> edits) {
    private static final int MAX_TRIES = 10;

    /** Undoes a commit that found rows which the query may not have seen. */
    private static final class CheckAgain extends RuntimeException {
        CheckAgain() {
            super(null, null, false, false);
        }
    }

    public Result execute(Statement.AlterColumns alter, Namespace namespace) {
        QualifiedName name = Names.qualify(Table.class, alter.table(), namespace);
        for (int tries = 0; tries < MAX_TRIES; tries++) {
            try {
                return checkAndAlter(alter, name);
            } catch (CheckAgain e) {
                Cancellation.check();
            }
        }
        throw new StoreException("Nothing was changed, since " + name
                + " kept changing while it was checked for NULL. Pause what writes to it, and try again.");
    }

    private Result checkAndAlter(Statement.AlterColumns alter, QualifiedName name) {
        List<Name> required = alter.changes().stream()
                .filter(change -> change instanceof ColumnChange.SetNullable set && !set.nullable())
                .map(ColumnChange::column)
                .toList();
        if (required.isEmpty()) {
            return edits.apply(handle -> {}, editor -> ColumnStatements.alter(editor, alter));
        }
        // The snapshot comes before the query, so that the query sees at least the rows that these segments still have.
        try (Snapshot before = store.versions().snapshot(List.of(name))) {
            Optional<Table> found = before.definitions().find(Table.class, name);
            Participant check = found.map(table -> checkRows(alter.table(), table, required, before.segments(table)))
                    .orElse(handle -> {});
            return edits.apply(check, editor -> {
                if (!editor.draft().find(Table.class, name).equals(found)) {
                    throw new CheckAgain();
                }
                return ColumnStatements.alter(editor, alter);
            });
        }
    }

    /** Fails if a row has NULL. Returns the check of later segments, for the commit. */
    private Participant checkRows(Name name, Table table, List<Name> required, List<TableSegment> segments) {
        List<TableColumn> columns = new ArrayList<>();
        for (Name stated : required) {
            TableColumn column = ColumnStatements.column(table, stated);
            if (column.nullable()) {
                refuseNulls(name, stated);
                columns.add(column);
            }
        }
        Set<Long> checked = segments.stream().map(TableSegment::id).collect(Collectors.toSet());
        return handle -> {
            if (SegmentCatalog.live(handle, table).stream()
                    .filter(segment -> !checked.contains(segment.id()))
                    .anyMatch(segment -> columns.stream().anyMatch(segment.file()::hasNull))) {
                throw new CheckAgain();
            }
        };
    }

    private void refuseNulls(Name table, Name column) {
        Query query = SqlParser.parseQuery("SELECT 1 FROM " + SqlText.name(table.parts()) + " WHERE "
                + SqlText.name(column.parts()) + " IS NULL LIMIT 1");
        try (Rows rows = queries.run(query, null).rows()) {
            if (rows.next() != null) {
                throw new SqlException(
                        "100072",
                        "22000",
                        "Column " + column
                                + " holds NULL, so it cannot become NOT NULL. UPDATE or DELETE those rows first.",
                        column.position());
            }
        }
    }
}
