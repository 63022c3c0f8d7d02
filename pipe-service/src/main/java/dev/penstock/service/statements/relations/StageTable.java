package dev.penstock.service.statements.relations;

import static java.util.Objects.requireNonNull;

import dev.penstock.copy.plan.CopyPlan;
import dev.penstock.copy.plan.StagedFiles;
import dev.penstock.copy.scan.ChecksummedFile;
import dev.penstock.copy.scan.MeteredSource;
import dev.penstock.copy.scan.StagedFileScan;
import dev.penstock.copy.workers.Workers;
import dev.penstock.expressions.text.BadFileException;
import dev.penstock.objectstore.access.Location;
import dev.penstock.objectstore.access.ObjectInfo;
import dev.penstock.objectstore.access.ObjectStore;
import dev.penstock.query.external.ExternalTable;
import dev.penstock.query.rows.ResultColumn;
import dev.penstock.service.runtime.stages.Stages;
import dev.penstock.service.statements.files.OpenStage;
import dev.penstock.service.statements.loads.CopyRun;
import dev.penstock.service.statements.loads.StageListing;
import dev.penstock.service.statements.session.StatementControl;
import dev.penstock.sql.tree.SqlException;
import dev.penstock.store.columns.ColumnBatch;
import dev.penstock.store.definitions.Stage;
import dev.penstock.store.definitions.TableColumn;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Lets a query read staged files as a table. Files are read one at a time, and only as far as the query needs. */
final class StageTable implements ExternalTable {
    private static final int FILES_SAMPLED = 10;
    private static final int MAX_FIELDS = 10_000;

    private final StagedFiles files;
    private final List<String> named;
    private final ObjectStore source;
    private final Workers workers;
    private final StatementControl statement;
    private final int positions;
    private final boolean everyField;
    private final List<TableColumn> columns;

    /**
     * {@code named} holds the names in FILES. With none, every file that the location and the pattern cover is read.
     */
    StageTable(
            StagedFiles files,
            List<String> named,
            ObjectStore source,
            Workers workers,
            StatementControl statement,
            int highestPosition) {
        this(files, named, source, workers, statement, highestPosition, false);
    }

    private StageTable(
            StagedFiles files,
            List<String> named,
            ObjectStore source,
            Workers workers,
            StatementControl statement,
            int positions,
            boolean everyField) {
        this.files = files;
        this.named = named;
        this.source = source;
        this.workers = workers;
        this.statement = statement;
        this.positions = positions;
        this.everyField = everyField;
        this.columns = files.columns(positions);
    }

    /**
     * For SELECT *: takes the number of fields from the first few files. A later record with more fields is an error.
     */
    @Override
    public ExternalTable withEveryField() {
        return files.format().isDelimited()
                ? new StageTable(
                        files, named, source, workers, statement, Math.max(positions, fieldsOfFirstFiles()), true)
                : this;
    }

    private int fieldsOfFirstFiles() {
        int fields = 0;
        int sampled = 0;
        Location current = null;
        try {
            for (Iterator<ObjectInfo> remaining = list(); remaining.hasNext() && sampled < FILES_SAMPLED; ) {
                current = source.locate(remaining.next().key());
                int count = fieldsOf(current.key());
                fields = Math.max(fields, count);
                sampled += count > 0 ? 1 : 0;
            }
        } catch (IOException e) {
            // An error in a later file is reported only if the query reads that far.
            if (sampled == 0) {
                throw unreadable(e, files.stage(), current);
            }
        }
        return Math.min(fields, MAX_FIELDS);
    }

    private int fieldsOf(String key) throws IOException {
        return workers.budget().run(statement, source, account -> {
            MeteredSource metered = new MeteredSource(source, account.rate());
            try (ChecksummedFile file = ChecksummedFile.of(metered.open(key), metered)) {
                return files.declaredColumns(file, workers.slices().forScan(account))
                        .size();
            }
        });
    }

    private Iterator<ObjectInfo> list() throws IOException {
        StageListing listing = new StageListing(source, files.files());
        return (named.isEmpty() ? listing.all(new ArrayList<>()) : listing.allNamed(named)).iterator();
    }

    static SqlException unreadable(IOException failure, Stage stage, @Nullable Location file) {
        return failure instanceof BadFileException bad && file != null
                ? CopyRun.stoppedBy(bad.error(), Stages.displayName(stage, file), "")
                : OpenStage.failure(String.valueOf(failure.getMessage()));
    }

    @Override
    public List<ResultColumn> columns() {
        return columns.stream()
                .map(column -> new ResultColumn(column.name(), column.type()))
                .toList();
    }

    @Override
    public Batches scan(List<Integer> wantedColumns) {
        // Every positional column is read, wanted or not, so that all scans of one query accept and reject the same
        // records.
        List<TableColumn> read = IntStream.range(0, columns.size())
                .filter(index -> columns.get(index).id() > 0 || wantedColumns.contains(index))
                .mapToObj(columns::get)
                .toList();
        return new FileBatches(
                everyField ? files.planOfEveryField(read) : files.plan(read),
                wantedColumns.stream()
                        .map(index -> read.indexOf(columns.get(index)))
                        .toList());
    }

    private final class FileBatches implements Batches {
        private final CopyPlan plan;
        private final List<Integer> projection;
        private @Nullable Iterator<ObjectInfo> remaining;
        private @Nullable Location current;
        private @Nullable StagedFileScan scan;

        FileBatches(CopyPlan plan, List<Integer> projection) {
            this.plan = plan;
            this.projection = projection;
        }

        @Override
        public @Nullable ColumnBatch next() {
            try {
                while (scan != null || openNextFile()) {
                    ColumnBatch batch = requireNonNull(scan).next();
                    if (batch != null) {
                        return new ColumnBatch(
                                projection.stream().map(batch::column).toList(), batch.rows());
                    }
                    close();
                }
                return null;
            } catch (IOException e) {
                throw unreadable(e, files.stage(), current);
            }
        }

        @Override
        public void close() {
            try (StagedFileScan closing = scan) {
                scan = null;
            } catch (IOException e) {
                throw unreadable(e, files.stage(), current);
            }
        }

        private boolean openNextFile() throws IOException {
            if (remaining == null) {
                remaining = list();
            }
            if (!remaining.hasNext()) {
                return false;
            }
            current = source.locate(remaining.next().key());
            scan = new StagedFileScan(plan, source, current.key(), workers, statement);
            return true;
        }
    }
}
