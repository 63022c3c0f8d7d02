package dev.penstock.copy.load;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.copy.plan.CopyCompiler;
import dev.penstock.copy.plan.CopyPlan;
import dev.penstock.copy.plan.ReadSettings;
import dev.penstock.copy.plan.StageResolver;
import dev.penstock.copy.workers.Workers;
import dev.penstock.expressions.names.Names;
import dev.penstock.expressions.names.Types;
import dev.penstock.objectstore.access.ObjectStore;
import dev.penstock.objectstore.folder.FolderStore;
import dev.penstock.sql.parser.SqlParser;
import dev.penstock.sql.tree.StagePath;
import dev.penstock.sql.tree.Statement;
import dev.penstock.store.commit.CommitResult;
import dev.penstock.store.definitions.Definition;
import dev.penstock.store.definitions.Namespace;
import dev.penstock.store.definitions.Pipe;
import dev.penstock.store.definitions.QualifiedName;
import dev.penstock.store.definitions.Stage;
import dev.penstock.store.definitions.Table;
import dev.penstock.store.definitions.TableColumn;
import dev.penstock.store.files.FileOutcome;
import dev.penstock.store.files.LoadCommit;
import dev.penstock.store.history.Load;
import dev.penstock.store.leases.Lease;
import dev.penstock.store.queue.Announcement;
import dev.penstock.store.queue.Claim;
import dev.penstock.store.segments.RowRun;
import dev.penstock.store.segments.WrittenSegment;
import dev.penstock.store.tables.TableStore;
import dev.penstock.store.transactions.OpenTransaction;
import dev.penstock.store.versions.Snapshot;
import dev.penstock.store.versions.TableChange;
import dev.penstock.store.versions.TableSegment;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.LongUnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/** A real store with a table T and a folder stage S, loaded through the public path. */
final class Site implements AutoCloseable {
    static final QualifiedName TABLE = Namespace.DEFAULT.schemaName().child("T");
    private static final QualifiedName PIPE = Namespace.DEFAULT.schemaName().child("P");

    final TableStore store;
    ObjectStore source = new FolderStore();
    ReadSettings settings = ReadSettings.DEFAULT;
    LongUnaryOperator sizeHint = size -> size;

    Workers workers = new Workers(2, 256 << 20, 1 << 16);

    private final Path root;
    private int written;

    Site(Path root) throws IOException {
        this.root = root;
        this.store = TableStore.open(root.resolve("data"));
        String url = "file://" + Files.createDirectories(root.resolve("stage")) + "/";
        define(new Stage(Namespace.DEFAULT.schemaName().child("S"), url, null, null, null, "", ""));
    }

    void define(Definition definition) {
        store.editor().change(draft -> {
            draft.put(definition);
            return definition;
        });
    }

    /** Creates the table, or replaces it. */
    void table(String columns) {
        Statement.CreateTable create = (Statement.CreateTable) SqlParser.parse("CREATE TABLE t (" + columns + ")");
        store.editor().change(draft -> {
            List<TableColumn> typed = create.columns().stream()
                    .map(column -> new TableColumn(
                            draft.newId(), column.name(), Types.resolve(column.type()), column.nullable()))
                    .toList();
            draft.put(new Table(TABLE, draft.newId(), draft.newId(), typed, Table.Compression.LZ4, ""));
            return typed;
        });
    }

    void slices(int sliceBytes) {
        workers(256 << 20, sliceBytes);
    }

    void workers(long memoryBytes, int sliceBytes) {
        closeWorkers();
        workers = new Workers(2, memoryBytes, sliceBytes);
    }

    Path path(String name) {
        return root.resolve("stage").resolve(name);
    }

    String write(String name, String content) throws IOException {
        return write(name, content.getBytes(UTF_8));
    }

    /** Each write gives a new ETag, however coarse the file system's clock. */
    String write(String name, byte[] content) throws IOException {
        Files.setLastModifiedTime(Files.write(path(name), content), FileTime.fromMillis(1000L * ++written));
        return name;
    }

    CopyPlan compile(String copy) {
        return compiler().compile((Statement.Copy) SqlParser.parse(copy), Namespace.DEFAULT);
    }

    CopyPlan compile(Pipe pipe) {
        return compiler().compile(pipe, (Statement.Copy) SqlParser.parse(pipe.copy()));
    }

    static Pipe pipe(String options, Pipe.OnFileChange onChange) {
        return new Pipe(
                PIPE,
                "COPY INTO t FROM @s " + options,
                Namespace.DEFAULT,
                null,
                true,
                false,
                onChange,
                0,
                false,
                "",
                false,
                null);
    }

    Load load(String options, String content) throws IOException {
        return load(options, content.getBytes(UTF_8));
    }

    /** Loads one new file, and gives its line of the history. */
    Load load(String options, byte[] content) throws IOException {
        return copy(options, write("file" + written, content)).get(0).line().orElseThrow();
    }

    List<FileOutcome> copy(String options, String... names) throws IOException {
        return run("COPY INTO t FROM @s " + options, names).files();
    }

    LoadResult run(String copy, String... names) throws IOException {
        CopyPlan plan = compile(copy);
        return commit(request(plan, store.leases().open(plan.table()), null, names), null);
    }

    /** Announces a file to a pipe, and loads it. */
    FileOutcome announce(Pipe.OnFileChange onChange, String name) throws IOException {
        Pipe pipe = pipe("", onChange);
        CopyPlan plan = compile(pipe);
        store.queue().announce(List.of(new Announcement(PIPE, "file://" + path(name), -1, Instant.EPOCH)));
        Claim claim = store.queue().claim(PIPE, plan.table(), 1, 1).orElseThrow();
        return commit(request(plan, claim.lease(), pipe, name), claim).files().get(0);
    }

    LoadRequest request(CopyPlan plan, Lease lease, @Nullable Pipe pipe, String... names) {
        List<LoadRequest.File> files = Stream.of(names)
                .map(name -> new LoadRequest.File(
                        plan.files().location().append(name),
                        sizeHint.applyAsLong(path(name).toFile().length()),
                        null,
                        Instant.EPOCH,
                        0))
                .toList();
        return new LoadRequest(plan, source, lease, files, pipe);
    }

    /** The table's rows in order, each as its values between bars. */
    List<String> rows() throws IOException {
        List<String> rows = new ArrayList<>();
        try (Snapshot snapshot = store.versions().snapshot(List.of(TABLE))) {
            for (TableSegment segment : snapshot.segments(table())) {
                List<String> all = Rows.of(store.warehouse(), table(), segment.file());
                segment.visible().stream().mapToObj(all::get).forEach(rows::add);
            }
        }
        return rows;
    }

    /** Deletes the row that is first in the table. */
    void deleteFirstRow() {
        try (OpenTransaction deletion = store.begin()) {
            deletion.takeTurn(table());
            TableSegment first = deletion.segments(table()).get(0);
            deletion.add(new TableChange(
                    table(),
                    TableChange.Reason.DELETE,
                    List.of(),
                    new TableChange.Removal.Positions(Map.of(
                            first.id(), RoaringBitmap.bitmapOf(first.visible().first())))));
            assertThat(deletion.commit(null)).isEqualTo(new CommitResult.Done());
        }
    }

    /** The rows that each file of a load gave. */
    List<List<String>> rowsByFile(LoadResult result) throws IOException {
        List<List<String>> files = new ArrayList<>();
        result.files().forEach(file -> files.add(new ArrayList<>()));
        for (WrittenSegment segment : result.segments()) {
            List<String> rows = Rows.of(store.warehouse(), table(), segment.segment());
            for (RowRun run : segment.runs()) {
                files.get(Lease.ordinalOf(run.loadId()))
                        .addAll(rows.subList((int) run.firstRow(), (int) (run.firstRow() + run.rows())));
            }
        }
        return files;
    }

    List<Path> segmentFiles() throws IOException {
        try (Stream<Path> all = Files.walk(root)) {
            return all.filter(file -> file.toString().endsWith(".arrow")).toList();
        }
    }

    @Override
    public void close() {
        store.close();
        closeWorkers();
    }

    private Table table() {
        return store.definitions().current().find(Table.class, TABLE).orElseThrow();
    }

    private CopyCompiler compiler() {
        return new CopyCompiler(
                store.definitions().current(),
                (reference, options, namespace, definitions) -> StageResolver.below(
                        Names.resolve(Stage.class, ((StagePath.Named) reference).stage(), namespace, definitions),
                        reference.path(),
                        reference.position()),
                settings);
    }

    private LoadResult commit(LoadRequest request, @Nullable Claim claim) throws IOException {
        LoadResult result = new FileLoader(store, workers).load(request);
        LoadCommit commit =
                new LoadCommit(request.lease(), request.plan().table(), result.segments(), result.files(), claim);
        assertThat(store.loadRecorder().commit(commit)).isEqualTo(new CommitResult.Done());
        return result;
    }

    private void closeWorkers() {
        workers.close();
        assertThat(workers.budget().reservedBytes()).as("memory still reserved").isZero();
    }
}
