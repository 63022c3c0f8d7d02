package dev.penstock.store.transactions;

import dev.penstock.store.cancellation.Cancellation;
import dev.penstock.store.catalog.Catalog;
import dev.penstock.store.commit.CommitResult;
import dev.penstock.store.commit.Committer;
import dev.penstock.store.commit.Participant;
import dev.penstock.store.commit.Transaction;
import dev.penstock.store.definitions.DefinitionStore;
import dev.penstock.store.definitions.Definitions;
import dev.penstock.store.definitions.Draft;
import dev.penstock.store.definitions.Table;
import dev.penstock.store.files.FileOutcome;
import dev.penstock.store.files.LoadCommit;
import dev.penstock.store.files.LoadRecorder;
import dev.penstock.store.leases.Lease;
import dev.penstock.store.leases.Leases;
import dev.penstock.store.segments.LineageRun;
import dev.penstock.store.segments.WrittenSegment;
import dev.penstock.store.streams.StreamRows;
import dev.penstock.store.versions.FileRun;
import dev.penstock.store.versions.LoadRanges;
import dev.penstock.store.versions.ReaderPins;
import dev.penstock.store.versions.RowOrigins;
import dev.penstock.store.versions.TableChange;
import dev.penstock.store.versions.TableSegment;
import dev.penstock.store.versions.TableVersion;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/**
 * A transaction that is being built, by one statement or by all those between BEGIN and COMMIT. It reads its snapshot
 * plus its own changes. Its segments are written under leases, and nothing else is until it commits, so closing it, or
 * the death of its node, rolls it back.
 *
 * <p>One statement uses it at a time. A method that finds it has lost a race throws {@link ConflictException}.
 */
public final class OpenTransaction implements AutoCloseable, RowOrigins {
    private final Catalog catalog;
    private final DefinitionStore definitions;
    private final Leases leases;
    private final Committer committer;
    private final RowOrigins committed;
    private final TransactionSnapshot snapshot;

    /** In order of id, which is the order in which the commit locks the tables. */
    private final Map<Long, PendingTable> tables = new TreeMap<>();

    private final List<Lease> held = new ArrayList<>();
    private final Map<Long, Lease> leasesByGeneration = new HashMap<>();
    private final List<Participant> participants = new ArrayList<>();
    private final Set<StreamRows> consumed = new LinkedHashSet<>();
    private final List<Supplier<List<String>>> afterCommit = new ArrayList<>();
    private final List<String> notices = new ArrayList<>();
    private @Nullable Lease firstTurn;
    private boolean ended;

    public OpenTransaction(
            Catalog catalog,
            DefinitionStore definitions,
            Leases leases,
            Committer committer,
            ReaderPins pins,
            RowOrigins committed) {
        this.catalog = catalog;
        this.definitions = definitions;
        this.leases = leases;
        this.committer = committer;
        this.committed = committed;
        this.snapshot = new TransactionSnapshot(catalog, definitions, pins);
    }

    /** The current definitions, in which the tables that the transaction has emptied have their new generations. */
    public Definitions definitions() {
        Definitions current = definitions.current();
        return tables.values().stream().anyMatch(PendingTable::isTruncated) ? withTruncations(current) : current;
    }

    /** What a query of the transaction reads. That of a statement which changes rows consumes the streams in it. */
    public TableReader reader(boolean consumesStreams) {
        return new TableReader() {
            @Override
            public Definitions definitions() {
                return OpenTransaction.this.definitions();
            }

            @Override
            public Optional<Reading> read(List<TableSource> sources) {
                Definitions now = definitions();
                if (!sources.stream().allMatch(source -> source.isDefinedIn(now))) {
                    return Optional.empty();
                }
                Map<TableSource, List<TableSegment>> segments = new HashMap<>();
                sources.forEach(source -> segments.put(source, segments(source, consumesStreams)));
                return Optional.of(new Reading(segments, OpenTransaction.this, () -> {}));
            }
        };
    }

    /** The table's segments as the transaction sees them. */
    public synchronized List<TableSegment> segments(Table table) {
        PendingTable pending = tables.get(table.id());
        return pending == null
                ? snapshot.segments(table)
                : pending.visible(pending.isTruncated() ? List.of() : snapshot.segments(table));
    }

    /**
     * Waits until no other statement or transaction is removing or rewriting the table's rows, and keeps them and
     * compaction off until the end. Call it before looking for the rows to change.
     */
    public void takeTurn(Table table) {
        PendingTable pending = pending(table);
        // Nobody else can reach the rows of a generation that is not committed.
        if (pending.turn == null && !pending.isTruncated()) {
            Lease turn = committer.takeTurn(table, firstTurn);
            held.add(turn);
            pending.turn = turn;
            firstTurn = firstTurn == null ? turn : firstTurn;
            leasesByGeneration.put(table.generation(), turn);
            snapshot.prepareToChange(table);
        }
    }

    /** The lease under which to write segments of the table. */
    public Lease lease(Table table) {
        return leasesByGeneration.computeIfAbsent(table.generation(), generation -> {
            held.add(leases.open(table));
            return held.get(held.size() - 1);
        });
    }

    /** Adds a change that removes rows by position, if any. Its segments were written under {@link #lease}. */
    public synchronized void add(TableChange change) {
        pending(change.table()).add(change);
    }

    /**
     * The table with the generation that {@link #replaceRows} is to give it. The commit fails if rows arrive after this
     * call or the transaction's first read, since they would be lost unseen.
     */
    public synchronized Table nextGeneration(Table table) {
        pending(table);
        snapshot.version(table);
        return table.withGeneration(definitions.reserveIds(1).getAsLong());
    }

    /** Removes all of a table's rows, and gives it these in its {@link #nextGeneration}. */
    public void replaceRows(Table next, List<WrittenSegment> segments) {
        add(new TableChange(next, TableChange.Reason.TRUNCATE, segments, new TableChange.Removal.All(null)));
    }

    /**
     * Adds a COPY, and takes over its lease. Returns false, and adds nothing, if it would replace rows that the transaction
     * has updated or deleted. The COPY looked only at committed rows, so it would undo those changes.
     */
    public boolean load(LoadCommit commit, LoadRecorder recorder) {
        held.add(commit.lease());
        LoadRecorder.Prepared load = recorder.prepare(pending(commit.table()).afterEarlierLoads(commit));
        if (load.change().removed() instanceof TableChange.Removal.Loads replaced
                && !(replaced.whole().isEmpty() && replaced.lastRowOnly().isEmpty())
                && !hideReplaced(commit.table(), replaced)) {
            return false;
        }
        add(load.change());
        participants.add(load.history());
        for (FileOutcome file : commit.files()) {
            if (file instanceof FileOutcome.Loaded loaded) {
                pending(commit.table()).noteLoad(loaded, commit.table());
            }
        }
        return true;
    }

    /** The files that the transaction has loaded into the table, which the catalog does not know yet. */
    public Set<String> loadedLocations(Table table) {
        PendingTable pending = tables.get(table.id());
        return pending == null ? Set.of() : pending.loadedLocations();
    }

    /** Leaves work, such as deleting loaded files, until the commit is done. It returns notices for the user. */
    public void afterCommit(Supplier<List<String>> work) {
        afterCommit.add(work);
    }

    /** What the work after the commit has to tell. */
    public List<String> notices() {
        return notices;
    }

    /** Moves on the streams that were consumed, for a statement whose rows commit together with a new definition. */
    public void consumeStreams(Handle handle) {
        consumed.forEach(rows -> rows.consume(handle));
    }

    /** Ends the transaction either way. */
    public CommitResult commit(@Nullable String queryId, Participant... others) {
        if (ended) {
            return new CommitResult.Rejected("The transaction was rolled back.", false);
        }
        if (held.isEmpty() && (!tables.isEmpty() || !consumed.isEmpty() || others.length > 0)) {
            held.add(leases.openForDefinitions());
        }
        ended = true;
        try (snapshot) {
            CommitResult result =
                    held.isEmpty() ? new CommitResult.Done() : committer.commit(held, () -> prepare(queryId, others));
            if (result instanceof CommitResult.Done && !afterCommit.isEmpty()) {
                // A cancellation stops only this work, and the commit is still reported.
                Cancellation.current().resume();
                afterCommit.forEach(work -> notices.addAll(work.get()));
            }
            return result;
        }
    }

    /** Rolls back, unless the transaction has ended. */
    @Override
    public void close() {
        if (!ended) {
            ended = true;
            snapshot.close();
            held.forEach(committer::abandon);
        }
    }

    @Override
    public synchronized List<LineageRun> lineage(TableSegment segment) {
        return tables.values().stream()
                .flatMap(pending -> pending.lineage(segment).stream())
                .findFirst()
                .orElseGet(() -> committed.lineage(segment));
    }

    @Override
    public synchronized List<FileRun> files(TableSegment segment) {
        return tables.values().stream()
                .flatMap(pending -> pending.lineage(segment).stream()
                        .map(lineage -> catalog.read(handle -> pending.files(handle, segment, lineage))))
                .findFirst()
                .orElseGet(() -> committed.files(segment));
    }

    private synchronized PendingTable pending(Table table) {
        return tables.computeIfAbsent(table.id(), id -> new PendingTable(table));
    }

    private synchronized List<TableSegment> segments(TableSource source, boolean consumesStreams) {
        if (source instanceof TableSource.OfStream changes) {
            StreamRows rows = snapshot.rows(changes.stream(), changes.table());
            if (consumesStreams) {
                consumed.add(rows);
            }
            return rows.segments(changes.part());
        }
        return source instanceof TableSource.AtVersion past ? snapshot.segments(past) : segments(source.table());
    }

    /**
     * The commit looks up the rows that a grown file replaces by itself, but later statements must not see them. False if
     * the transaction has already changed any.
     */
    private boolean hideReplaced(Table table, TableChange.Removal.Loads replaced) {
        takeTurn(table);
        List<LoadRanges.LoadedRows> found = catalog.read(handle -> {
            List<LoadRanges.LoadedRows> rows = new ArrayList<>(LoadRanges.find(handle, table, replaced.whole()));
            replaced.lastRowOnly()
                    .forEach(loadId ->
                            LoadRanges.findLastRow(handle, table, loadId).ifPresent(rows::add));
            return rows;
        });
        PendingTable pending = pending(table);
        if (found.stream().anyMatch(pending::hasRemovedAnyOf)) {
            return false;
        }
        found.forEach(
                rows -> pending.hide(rows.segment().id(), RoaringBitmap.bitmapOfRange(rows.firstRow(), rows.endRow())));
        return true;
    }

    private Draft withTruncations(Definitions current) {
        Draft draft = current.edit();
        for (PendingTable pending : tables.values()) {
            current.find(Table.class, pending.original.name())
                    .filter(table -> table.id() == pending.original.id() && pending.isTruncated())
                    .ifPresent(table -> draft.put(table.withGeneration(pending.generation())));
        }
        return draft;
    }

    private Transaction prepare(@Nullable String queryId, Participant... others) {
        List<Participant> all = new ArrayList<>();
        tables.values().forEach(pending -> all.add(committer.stillDefined(pending.fitting(definitions.current()))));
        all.addAll(List.of(others));
        all.addAll(participants);
        List<Table> truncated = tables.values().stream()
                .filter(PendingTable::isTruncated)
                .map(pending -> pending.original)
                .toList();
        if (!truncated.isEmpty()) {
            all.add(Committer.saving(withTruncations(definitions.current())));
            truncated.forEach(table ->
                    all.add(unchangedSince(table, snapshot.version(table).current())));
        }
        all.add(this::consumeStreams);
        return new Transaction(
                tables.values().stream()
                        .flatMap(pending -> pending.changes.stream())
                        .toList(),
                all,
                queryId);
    }

    private static Participant unchangedSince(Table table, long version) {
        return handle -> {
            TableVersion.lock(handle, table.id());
            TableVersion.of(handle, table.id()).requireUnchangedSince(version, table);
        };
    }
}
