package dev.penstock.store.commit;

import dev.penstock.store.definitions.DefinitionStore;
import dev.penstock.store.definitions.Draft;
import dev.penstock.store.definitions.Table;
import dev.penstock.store.leases.Lease;
import dev.penstock.store.leases.Leases;
import dev.penstock.store.segments.WrittenSegment;
import dev.penstock.store.versions.TableChange;
import dev.penstock.store.versions.TableVersion;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Commits changes to definitions. A table that is dropped, replaced or truncated loses its rows in the same transaction. */
public final class DefinitionEditor {
    /**
     * The first rows of a table that an edit creates or empties, as in CREATE TABLE AS and INSERT OVERWRITE.
     *
     * @param replaced the version, from before the rows were computed, of the table that had this one's name
     * @param streams moves on the streams that the rows were computed from
     */
    public record InitialRows(
            Lease lease,
            Table table,
            List<WrittenSegment> segments,
            @Nullable TableVersion replaced,
            @Nullable String queryId,
            Participant streams) {
        public InitialRows(
                Lease lease,
                Table table,
                List<WrittenSegment> segments,
                @Nullable TableVersion replaced,
                @Nullable String queryId) {
            this(lease, table, segments, replaced, queryId, handle -> {});
        }
    }

    private record Edited<T>(Draft draft, T result) {}

    private final DefinitionStore definitions;
    private final Leases leases;
    private final Committer committer;

    public DefinitionEditor(DefinitionStore definitions, Leases leases, Committer committer) {
        this.definitions = definitions;
        this.leases = leases;
        this.committer = committer;
    }

    /** Saves all that the edit does to its draft, or nothing if it throws. It runs again if another node came first. */
    public <T> T change(Function<Draft, T> edit) {
        synchronized (definitions) {
            Edited<T> first = run(edit);
            return first.draft().changes().isEmpty()
                    ? first.result()
                    : commit(leases.openForDefinitions(), first, edit, null);
        }
    }

    /** The same, together with a table's rows. It ends their lease. If the edit changes nothing, the rows are discarded. */
    public <T> T change(Function<Draft, T> edit, InitialRows rows) {
        synchronized (definitions) {
            boolean committing = false;
            try {
                Edited<T> first = run(edit);
                committing = !first.draft().changes().isEmpty();
                return committing ? commit(rows.lease(), first, edit, rows) : first.result();
            } finally {
                if (!committing) {
                    committer.abandon(rows.lease());
                }
            }
        }
    }

    private <T> T commit(Lease lease, Edited<T> first, Function<Draft, T> edit, @Nullable InitialRows rows) {
        Deque<Edited<T>> tries = new ArrayDeque<>();
        CommitResult result = committer.commit(lease, () -> {
            tries.add(tries.isEmpty() ? first : run(edit));
            return transaction(tries.getLast().draft(), rows);
        });
        result.endsStatement("changed", true);
        return tries.getLast().result();
    }

    private <T> Edited<T> run(Function<Draft, T> edit) {
        Draft draft = definitions.current().edit();
        return new Edited<>(draft, edit.apply(draft));
    }

    private static Transaction transaction(Draft draft, @Nullable InitialRows rows) {
        Map<Long, Table> remaining =
                draft.all(Table.class).stream().collect(Collectors.toMap(Table::id, table -> table));
        InitialRows added =
                rows != null && rows.table().equals(remaining.get(rows.table().id())) ? rows : null;
        List<TableChange> changes = new ArrayList<>();
        for (Draft.Change change : draft.changes()) {
            if (change.before() instanceof Table old) {
                Table now = remaining.get(old.id());
                if (now == null || now.generation() != old.generation()) {
                    changes.add(new TableChange(
                            now == null ? old : now,
                            TableChange.Reason.TRUNCATE,
                            added != null && added.table().id() == old.id() ? added.segments() : List.of(),
                            new TableChange.Removal.All(added == null ? null : versionSeen(added.replaced(), old))));
                }
            }
        }
        if (added != null
                && changes.stream()
                        .noneMatch(
                                change -> change.table().id() == added.table().id())) {
            changes.add(TableChange.insert(added.table(), added.segments()));
        }
        return rows == null
                ? new Transaction(changes, List.of(Committer.saving(draft)), null)
                : new Transaction(changes, List.of(rows.streams(), Committer.saving(draft)), rows.queryId());
    }

    /** The version of a replaced table that the statement saw. One that was created meanwhile must still be empty. */
    private static long versionSeen(@Nullable TableVersion seen, Table replaced) {
        return seen != null && seen.tableId() == replaced.id() ? seen.current() : 0;
    }
}
