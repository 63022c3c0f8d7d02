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
import dev.penstock.store.commit.Commit;
import dev.penstock.store.commit.CommitResult;
import dev.penstock.store.commit.Deletion;
import dev.penstock.store.definitions.Namespace;
import dev.penstock.store.definitions.Pipe;
import dev.penstock.store.definitions.QualifiedName;
import dev.penstock.store.definitions.Stage;
import dev.penstock.store.definitions.Table;
import dev.penstock.store.definitions.TableColumn;
import dev.penstock.store.maintenance.Compactor;
import dev.penstock.store.queue.Announcement;
import dev.penstock.store.queue.Claim;
import dev.penstock.store.segments.Segment;
import dev.penstock.store.segments.SegmentReader;
import dev.penstock.store.segments.Warehouse;
import dev.penstock.store.tables.TableStore;
import dev.penstock.store.types.ColumnType;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.Predicate;
import java.util.stream.IntStream;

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
        store.definitions().change(draft -> {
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

    List<Segment> segments() {
        return store.snapshot(List.of(TABLE)).segments(table());
    }

    /** Each as its file spelt it. */
    List<String> rowsOf(Segment segment) throws IOException {
        List<String> rows = new ArrayList<>();
        SegmentReader reader = store.warehouse().read(segment, table().columns());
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
            requireDone(store.committer()
                    .commit(new Commit(claim.get().lease(), table(), loaded.segments(), loaded.files(), claim.get())));
        }
    }

    /** Throws unless the table is one segment afterwards. */
    void compact() throws IOException {
        Compactor.Round round = store.compactor().runRound();
        if (segments().size() > 1) {
            throw new IOException("Not merged: " + round);
        }
    }

    void delete(Predicate<String> unwanted) throws IOException {
        try (Deletion deletion = store.committer().startDeletion(table())) {
            for (Segment segment : segments()) {
                List<String> rows = rowsOf(segment);
                BitSet found = new BitSet();
                IntStream.range(0, rows.size())
                        .filter(row -> unwanted.test(rows.get(row)))
                        .forEach(found::set);
                if (!found.isEmpty()) {
                    deletion.remove(segment.id(), found);
                }
            }
            requireDone(deletion.commit());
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
        store.tidy(Duration.ZERO);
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
