package dev.penstock.service.faults;

import dev.penstock.copy.load.FileLoader;
import dev.penstock.copy.load.LoadRequest;
import dev.penstock.copy.load.LoadResult;
import dev.penstock.copy.plan.CopyCompiler;
import dev.penstock.copy.plan.CopyPlan;
import dev.penstock.copy.plan.ReadSettings;
import dev.penstock.copy.plan.StageResolver;
import dev.penstock.copy.workers.Workers;
import dev.penstock.objectstore.access.Location;
import dev.penstock.objectstore.access.ObjectStore;
import dev.penstock.objectstore.access.ObjectWriter;
import dev.penstock.objectstore.folder.Disk;
import dev.penstock.objectstore.folder.FolderStore;
import dev.penstock.objectstore.folder.StageFolders;
import dev.penstock.sql.parser.SqlParser;
import dev.penstock.sql.tree.Statement;
import dev.penstock.store.catalog.Catalog;
import dev.penstock.store.catalog.Dialect;
import dev.penstock.store.catalog.StoreException;
import dev.penstock.store.columns.ColumnBatch;
import dev.penstock.store.columns.TextColumn;
import dev.penstock.store.commit.CommitResult;
import dev.penstock.store.commit.DefinitionEditor;
import dev.penstock.store.definitions.Namespace;
import dev.penstock.store.definitions.Pipe;
import dev.penstock.store.definitions.QualifiedName;
import dev.penstock.store.definitions.Stage;
import dev.penstock.store.definitions.Table;
import dev.penstock.store.definitions.TableColumn;
import dev.penstock.store.files.LoadCommit;
import dev.penstock.store.leases.Lease;
import dev.penstock.store.maintenance.Compactor;
import dev.penstock.store.queue.Announcement;
import dev.penstock.store.queue.Claim;
import dev.penstock.store.segments.BatchEncoder;
import dev.penstock.store.segments.EncodedBatch;
import dev.penstock.store.segments.LineageRun;
import dev.penstock.store.segments.SegmentWriter;
import dev.penstock.store.segments.Warehouse;
import dev.penstock.store.segments.WrittenSegment;
import dev.penstock.store.tables.TableStore;
import dev.penstock.store.types.ColumnType;
import dev.penstock.store.versions.Snapshot;
import dev.penstock.store.versions.TableChange;
import dev.penstock.store.versions.TableSegment;
import dev.penstock.store.versions.TableVersion;
import dev.penstock.store.versions.VisibleRows;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.apache.commons.io.function.IOConsumer;
import org.roaringbitmap.RoaringBitmap;

/** One life of a process: the real loader and store, on a disk and a catalog whose every step can be made to fail. */
final class Node implements AutoCloseable {

    private static final List<String> COLUMNS = List.of("FILE", "VERSION", "LINE", "NOISE");
    private static final QualifiedName TABLE = Namespace.DEFAULT.schemaName().child("T");
    private static final Stage STAGE =
            new Stage(Namespace.DEFAULT.schemaName().child("S"), "stage://s/", null, null, null, "", "");
    private static final Pipe PIPE = new Pipe(
            Namespace.DEFAULT.schemaName().child("P"),
            "COPY INTO t FROM @s",
            Namespace.DEFAULT,
            null,
            true,
            false,
            Pipe.OnFileChange.REPLACE,
            0,
            false,
            "",
            false,
            null);

    /** With slices this short, a file of 300 kB is a large one of several batches. */
    private static final Workers WORKERS = new Workers(2, 256 << 20, 32 << 10);

    final Steps steps = new Steps();
    final TableStore store;
    private final Catalog catalog;
    private final ObjectStore stage;

    Node(SimulatedDisk simulated, Path catalogFile) throws IOException {
        Disk disk = new FaultyDisk(simulated, steps);
        Path root = simulated.root();
        StageFolders stages = new StageFolders(root.resolve("stages"), disk);
        stages.discardUploads(Duration.ZERO);
        stage = stages.open("s");
        catalog = new Catalog(Dialect.SQLITE, new FaultyDatabase(catalogFile, steps));
        store = new TableStore(
                catalog,
                new Warehouse(
                        new FolderStore(List.of(root), disk), root.toString().substring(1) + "/tables/"));
        steps.begin();
    }

    void createTable() {
        store.editor().change(draft -> {
            List<TableColumn> columns = COLUMNS.stream()
                    .map(name -> new TableColumn(draft.newId(), name, ColumnType.Text.VARCHAR, true))
                    .toList();
            draft.put(new Table(TABLE, draft.newId(), draft.newId(), columns, Table.Compression.LZ4, ""));
            return draft;
        });
    }

    Table table() {
        return store.definitions().current().find(Table.class, TABLE).orElseThrow();
    }

    List<TableSegment> segments() {
        try (Snapshot snapshot = store.versions().snapshot(List.of(TABLE))) {
            return snapshot.segments(table());
        }
    }

    /** Each as its file spelt it. */
    List<String> rowsOf(TableSegment segment) throws IOException {
        List<String> rows = new ArrayList<>();
        VisibleRows reader = new VisibleRows(store.warehouse(), segment, table().columns());
        for (ColumnBatch batch = reader.next(); batch != null; batch = reader.next()) {
            for (int row = 0; row < batch.rows(); row++) {
                StringJoiner values = new StringJoiner(",");
                for (int column = 0; column < COLUMNS.size(); column++) {
                    values.add(((TextColumn) batch.column(column)).getString(row));
                }
                rows.add(values.toString());
            }
        }
        return rows;
    }

    void upload(SourceFile file) throws IOException {
        try (ObjectWriter writer = stage.create(file.name())) {
            writer.write(file.bytes());
            writer.finish();
        }
    }

    /** With no sizes, a large file starts only after the small ones, so segments are numbered alike in every run. */
    void announce(List<SourceFile> files) {
        store.queue()
                .announce(files.stream()
                        .map(file -> new Announcement(
                                PIPE.name(), stage.locate(file.name()).toString(), -1, Instant.EPOCH))
                        .toList());
    }

    /** Takes what is queued through one batch, as a pipe does. It throws unless that is known to have committed. */
    void loadBatch() throws IOException {
        Optional<Claim> claim = store.queue().claim(PIPE.name(), table(), Integer.MAX_VALUE, Long.MAX_VALUE);
        if (claim.isPresent()) {
            LoadResult loaded = load(claim.get());
            requireDone(store.loadRecorder()
                    .commit(new LoadCommit(
                            claim.get().lease(), table(), loaded.segments(), loaded.files(), claim.get())));
        }
    }

    /** Throws unless the table is one segment afterwards. */
    void compact() throws IOException {
        Compactor.Round round = store.compactor().runRound();
        if (segments().size() > 1) {
            throw new IOException("Not merged: " + round);
        }
    }

    /** Removes the chosen rows, and for an update, writes them again in capitals. */
    void deleteOrUpdate(Predicate<String> chosen, TableChange.Reason reason) throws IOException {
        Lease lease = store.committer().takeTurn(table());
        Map<Long, RoaringBitmap> removed = new HashMap<>();
        List<WrittenSegment> updated = write(lease, table(), writer -> {
            for (TableSegment segment : segments()) {
                List<String> rows = rowsOf(segment);
                int[] positions = segment.visible().toArray();
                for (int row : IntStream.range(0, rows.size())
                        .filter(row -> chosen.test(rows.get(row)))
                        .toArray()) {
                    removed.computeIfAbsent(segment.id(), id -> new RoaringBitmap())
                            .add(positions[row]);
                    if (reason == TableChange.Reason.UPDATE) {
                        long rowId = store.versions().lineage(segment).get(0).rowIdAt(positions[row]);
                        writer.appendExisting(
                                encode(List.of(rows.get(row).toUpperCase(Locale.ROOT))),
                                List.of(new LineageRun(0, 1, rowId, LineageRun.OF_COMMIT)));
                    }
                }
            }
        });
        requireDone(store.committer()
                .commit(
                        lease,
                        new TableChange(table(), reason, updated, new TableChange.Removal.Positions(removed)),
                        null));
    }

    /** Looks first, as a user is told to after an unknown outcome. */
    void insertUnlessThere(List<String> rows) throws IOException {
        if (!Contents.of(this).rows().containsAll(rows)) {
            Lease lease = store.leases().open(table());
            requireDone(store.committer()
                    .commit(
                            lease,
                            TableChange.insert(table(), write(lease, table(), writer -> writer.append(encode(rows)))),
                            null));
        }
    }

    /** Does what INSERT OVERWRITE and CREATE OR REPLACE TABLE AS do. */
    void overwrite(List<String> rows) throws IOException {
        TableVersion seen = store.versions().current(table());
        Table emptied = table().withGeneration(store.definitions().reserveIds(1).getAsLong());
        Lease lease = store.leases().open(emptied);
        List<WrittenSegment> written = write(lease, emptied, writer -> writer.append(encode(rows)));
        store.editor()
                .change(
                        draft -> {
                            draft.put(emptied);
                            return draft;
                        },
                        new DefinitionEditor.InitialRows(lease, emptied, written, seen, null));
    }

    void truncate() {
        store.editor().change(draft -> {
            draft.put(table().withGeneration(draft.newId()));
            return draft;
        });
    }

    /** Folds in every deletion vector, as compaction does once it is old enough. */
    void fold() throws IOException {
        catalog.write(
                handle -> handle.execute("UPDATE table_segments SET first_deleted_at = 0 WHERE first_deleted_at > 0"));
        Compactor.Round round = store.compactor().runRound();
        if (segments().stream().anyMatch(segment -> !segment.hidden().isEmpty())) {
            throw new IOException("Not folded: " + round);
        }
    }

    /** How many rows the history says that DELETE has taken. */
    long deletedRows() {
        return catalog.read(handle -> handle.select("SELECT coalesce(sum(row_count), 0) FROM deleted_rows")
                .mapTo(long.class)
                .one());
    }

    /** Runs the clean-up that would come once every lease that nobody renews, and every query, has ended. */
    void cleanUp() throws IOException {
        catalog.write(handle -> handle.execute("UPDATE leases SET expires_at = 0 WHERE state = 'OPEN'"));
        store.leases().renewHeld();
        store.cleaner().cleanUp();
        store.cleaner().removeOrphans();
    }

    @Override
    public void close() {
        steps.die();
        store.close();
    }

    private LoadResult load(Claim claim) throws IOException {
        List<LoadRequest.File> files = claim.files().stream()
                .map(file -> new LoadRequest.File(
                        Location.parse(file.location()), file.size(), null, file.arrived(), file.attempts()))
                .toList();
        try {
            return new FileLoader(store, WORKERS).load(new LoadRequest(plan(), stage, claim.lease(), files, PIPE));
        } catch (IOException | StoreException e) {
            store.committer().abandon(claim.lease());
            throw e;
        }
    }

    private List<WrittenSegment> write(Lease lease, Table table, IOConsumer<SegmentWriter> rows) throws IOException {
        try (SegmentWriter writer = store.warehouse().writer(lease, table)) {
            rows.accept(writer);
            return writer.finish();
        } catch (IOException | StoreException e) {
            store.committer().abandon(lease);
            throw e;
        }
    }

    private EncodedBatch encode(List<String> rows) {
        ColumnBatch batch = ColumnBatch.empty(table().types());
        for (String row : rows) {
            String[] values = row.split(",", -1);
            IntStream.range(0, values.length)
                    .forEach(column -> ((TextColumn) batch.column(column)).append(values[column]));
        }
        batch.addRows(rows.size());
        return new BatchEncoder(table()).encode(batch);
    }

    private static void requireDone(CommitResult result) throws IOException {
        if (!(result instanceof CommitResult.Done)) {
            throw new IOException(result.toString());
        }
    }

    private CopyPlan plan() {
        StageResolver onlyStage =
                (path, options, namespace, definitions) -> StageResolver.below(STAGE, "", path.position());
        return new CopyCompiler(store.definitions().current(), onlyStage, ReadSettings.DEFAULT)
                .compile(PIPE, (Statement.Copy) SqlParser.parse(PIPE.copy()));
    }
}
