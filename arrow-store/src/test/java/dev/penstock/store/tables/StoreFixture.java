package dev.penstock.store.tables;

import static dev.penstock.store.types.ColumnType.Text.VARCHAR;
import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.objectstore.access.ObjectStore;
import dev.penstock.store.catalog.Catalog;
import dev.penstock.store.catalog.Dialect;
import dev.penstock.store.columns.ColumnBatch;
import dev.penstock.store.columns.Values;
import dev.penstock.store.commit.CommitResult;
import dev.penstock.store.definitions.Namespace;
import dev.penstock.store.definitions.Pipe;
import dev.penstock.store.definitions.QualifiedName;
import dev.penstock.store.definitions.Table;
import dev.penstock.store.definitions.TableColumn;
import dev.penstock.store.files.FileOutcome;
import dev.penstock.store.files.LoadCommit;
import dev.penstock.store.history.Checksum;
import dev.penstock.store.history.FileVersion;
import dev.penstock.store.history.Load;
import dev.penstock.store.history.LoadStatus;
import dev.penstock.store.history.LoadedFile;
import dev.penstock.store.history.RowCounts;
import dev.penstock.store.leases.Lease;
import dev.penstock.store.queue.Announcement;
import dev.penstock.store.queue.Backlog;
import dev.penstock.store.queue.Claim;
import dev.penstock.store.segments.BatchEncoder;
import dev.penstock.store.segments.SegmentWriter;
import dev.penstock.store.segments.Warehouse;
import dev.penstock.store.versions.FileRun;
import dev.penstock.store.versions.Snapshot;
import dev.penstock.store.versions.TableSegment;
import dev.penstock.store.versions.VisibleRows;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** A new store with a table of one text column, and the steps of a writer. */
abstract class StoreFixture {
    static final QualifiedName TABLE = Namespace.DEFAULT.schemaName().child("T");
    static final QualifiedName PIPE = Namespace.DEFAULT.schemaName().child("P");
    static final Pipe PIPE_DEFINITION =
            new Pipe(PIPE, "", Namespace.DEFAULT, null, true, false, Pipe.OnFileChange.HOLD, 0, false, "", false, null);
    static final Instant ARRIVED = Instant.ofEpochMilli(1_000_000);
    static final CommitResult DONE = new CommitResult.Done();

    record Backend(Dialect dialect, DataSource database, ObjectStore objects, String root) {}

    record File(String location, List<String> rows) {}

    final FaultyDatabase faults = new FaultyDatabase();
    Backend backend;
    Catalog catalog;
    TableStore store;
    Table table;

    abstract Backend newBackend() throws IOException;

    /** Closes the store without ending its leases, and opens it as a new process would once they are up. */
    abstract void crashAndRestart();

    /** Lets both writers get as far as their transactions, and only then commits them, in this order. */
    List<CommitResult> race(Supplier<CommitResult> first, Supplier<CommitResult> second) {
        List<CompletableFuture<CommitResult>> results;
        try (Turnstile turnstile = new Turnstile(catalog)) {
            results = List.of(turnstile.queue(first), turnstile.queue(second));
        }
        return results.stream().map(CompletableFuture::join).toList();
    }

    @BeforeEach
    void open() throws IOException {
        backend = newBackend();
        connect();
        table = replaceTable();
    }

    @AfterEach
    void close() {
        store.close();
    }

    void connect() {
        catalog = new Catalog(backend.dialect(), faults.inFrontOf(backend.database()));
        store = new TableStore(catalog, new Warehouse(backend.objects(), backend.root()));
    }

    Table replaceTable() {
        return store.editor().change(draft -> {
            List<TableColumn> columns = List.of(new TableColumn(draft.newId(), "V", VARCHAR, true));
            Table created = new Table(TABLE, draft.newId(), draft.newId(), columns, Table.Compression.LZ4, "");
            draft.put(created);
            return created;
        });
    }

    static File file(String location, String... rows) {
        return new File(location, List.of(rows));
    }

    int announce(String... locations) {
        return store.queue()
                .announce(Stream.of(locations)
                        .map(location -> new Announcement(PIPE, location, 10, ARRIVED))
                        .toList());
    }

    Optional<Claim> claim() {
        return store.queue().claim(PIPE, table, 100, 1000);
    }

    long waiting() {
        return store.waiting()
                .backlogs()
                .getOrDefault(PIPE.toString(), Backlog.NONE)
                .files();
    }

    LoadCommit prepare(File... files) throws IOException {
        return prepare(store, store.leases().open(table), null, List.of(files));
    }

    LoadCommit prepare(Claim claim, File... files) throws IOException {
        return prepare(store, claim.lease(), claim, List.of(files));
    }

    /** Writes the files' rows, to replace those of any earlier version. */
    LoadCommit prepare(TableStore node, Lease lease, Claim claim, List<File> files) throws IOException {
        Map<String, LoadedFile> seen = node.recordsOf(
                        table,
                        null,
                        backend.objects(),
                        files.stream().map(File::location).toList())
                .loaded();
        List<FileOutcome> outcomes = new ArrayList<>();
        try (SegmentWriter writer = node.warehouse().writer(lease, table)) {
            for (File file : files) {
                int rows = file.rows().size();
                Load load = new Load(
                        lease.loadId(outcomes.size()),
                        file.location(),
                        LoadStatus.LOADED,
                        new FileVersion(rows, new Checksum(file.rows().hashCode(), List.of()), "etag"),
                        new RowCounts(rows, rows, 0),
                        null,
                        "",
                        ARRIVED);
                ColumnBatch batch = new ColumnBatch(List.of(Values.column(VARCHAR, file.rows())), rows);
                writer.append(new BatchEncoder(table).encode(batch), load.id());
                outcomes.add(new FileOutcome.Loaded(
                        load,
                        seen.get(file.location()),
                        seen.containsKey(file.location())
                                ? FileOutcome.Replaces.EVERY_VERSION
                                : FileOutcome.Replaces.NOTHING,
                        new LoadedFile.Progress(load.id(), rows, load.id(), true),
                        false));
            }
            return new LoadCommit(lease, table, writer.finish(), outcomes, claim);
        }
    }

    CommitResult commit(LoadCommit commit) {
        return store.loadRecorder().commit(commit);
    }

    CommitResult settle(Claim claim, FileOutcome... outcomes) {
        return commit(new LoadCommit(claim.lease(), table, List.of(), List.of(outcomes), claim));
    }

    void load(File... files) throws IOException {
        assertThat(commit(prepare(files))).isEqualTo(DONE);
    }

    List<TableSegment> segments() {
        try (Snapshot snapshot = store.versions().snapshot(List.of(table.name()))) {
            return snapshot.segments(table);
        }
    }

    List<Object> rows() throws IOException {
        return rows(segments());
    }

    List<Object> rows(List<TableSegment> segments) throws IOException {
        List<Object> rows = new ArrayList<>();
        for (TableSegment segment : segments) {
            VisibleRows reader = new VisibleRows(store.warehouse(), segment, table.columns());
            for (ColumnBatch batch = reader.next(); batch != null; batch = reader.next()) {
                rows.addAll(Values.of(batch.column(0), VARCHAR));
            }
        }
        return rows;
    }

    List<String> filesOfRows() {
        List<String> files = new ArrayList<>();
        for (TableSegment segment : segments()) {
            int row = 0;
            for (FileRun run : store.versions().files(segment)) {
                for (; row < run.endRow(); row++) {
                    if (!segment.hidden().contains(row)) {
                        files.add(run.location());
                    }
                }
            }
        }
        return files;
    }

    List<String> history() {
        return store.loads(TABLE, null, Map.of(PIPE, TABLE), 1000).stream()
                .map(line -> line.load().location() + " " + line.load().status())
                .toList();
    }

    List<String> storedKeys() throws IOException {
        List<String> keys = new ArrayList<>();
        backend.objects()
                .list(
                        backend.root(),
                        object -> keys.add(object.key().substring(backend.root().length())));
        return keys;
    }

    void assertOnlyLiveSegmentsAreStored() throws IOException {
        assertThat(storedKeys())
                .containsExactlyInAnyOrderElementsOf(
                        segments().stream().map(segment -> segment.file().key()).toList());
    }

    void expireLeases() {
        catalog.write(handle -> handle.execute("UPDATE leases SET expires_at = 0"));
    }

    void cleanUp() throws IOException {
        store.cleaner().cleanUp();
    }
}
