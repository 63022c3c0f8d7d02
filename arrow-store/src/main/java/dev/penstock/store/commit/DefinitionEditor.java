package dev.penstock.store.commit;

import dev.penstock.store.definitions.DefinitionStore;
import dev.penstock.store.definitions.Draft;
import dev.penstock.store.definitions.Table;
import dev.penstock.store.leases.Lease;
import dev.penstock.store.leases.Leases;
import dev.penstock.store.retention.DroppedObjects;
import dev.penstock.store.segments.WrittenSegment;
import dev.penstock.store.versions.TableChange;
import dev.penstock.store.versions.TableVersion;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Commits changes to definitions. A table that is truncated, or is dropped or replaced and not kept for UNDROP, loses its rows in the same transaction. */
public final class DefinitionEditor {
    /**
     * The first rows of a table that an edit creates or empties, as in CREATE TABLE AS and INSERT OVERWRITE.
     *
     * @param replaced the version, from before the rows were computed, of the table that had this one's name
     * @param others what else commits with the rows, such as the moves of the streams that they were computed from
     */
    public record InitialRows(
            Lease lease,
            Table table,
            List<WrittenSegment> segments,
            @Nullable TableVersion replaced,
            @Nullable String queryId,
            Participant others) {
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
    private final @Nullable String queryId;
    private final Participant condition;

    public DefinitionEditor(DefinitionStore definitions, Leases leases, Committer committer) {
        this(definitions, leases, committer, null, handle -> {});
    }

    private DefinitionEditor(
            DefinitionStore definitions,
            Leases leases,
            Committer committer,
            @Nullable String queryId,
            Participant condition) {
        this.definitions = definitions;
        this.leases = leases;
        this.committer = committer;
        this.queryId = queryId;
        this.condition = condition;
    }

    /** An editor whose commits are recorded as a statement's, so that BEFORE can name a TRUNCATE. */
    public DefinitionEditor forStatement(String id) {
        return new DefinitionEditor(definitions, leases, committer, id, condition);
    }

    /** An editor that commits only if a check passes. No rows can reach a changed table between that check and the commit. */
    public DefinitionEditor onlyIf(Participant check) {
        return new DefinitionEditor(definitions, leases, committer, queryId, check);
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

    private Transaction transaction(Draft draft, @Nullable InitialRows rows) {
        TableEdits edits = new TableEdits(draft);
        String statement = rows == null ? queryId : rows.queryId();
        InitialRows added = rows != null && edits.after(rows.table().id()).isPresent() ? rows : null;
        List<Participant> participants = new ArrayList<>(added == null ? List.of() : List.of(added.others()));
        participants.add(Committer.saving(draft));
        participants.add(condition);
        participants.add(handle -> edits.write(handle, statement));
        List<TableChange> changes = new ArrayList<>();
        for (Table old : edits.before()) {
            Table now = edits.after(old.id()).orElse(null);
            Long seen = added == null ? null : versionSeen(added.replaced(), old);
            if (now == null && DroppedObjects.isKept(old)) {
                if (seen != null) {
                    participants.add(handle -> TableVersion.of(handle, old.id()).requireUnchangedSince(seen, old));
                }
            } else if (now == null || now.generation() != old.generation()) {
                changes.add(new TableChange(
                        now == null ? old : now,
                        TableChange.Reason.TRUNCATE,
                        added != null && added.table().id() == old.id() ? added.segments() : List.of(),
                        new TableChange.Removal.All(seen)));
            }
        }
        if (added != null
                && changes.stream()
                        .noneMatch(
                                change -> change.table().id() == added.table().id())) {
            changes.add(TableChange.insert(added.table(), added.segments()));
        }
        return new Transaction(changes, participants, statement);
    }

    /** The version of a replaced table that the statement saw. One that was created meanwhile must still be empty. */
    private static long versionSeen(@Nullable TableVersion seen, Table replaced) {
        return seen != null && seen.tableId() == replaced.id() ? seen.current() : 0;
    }
}
