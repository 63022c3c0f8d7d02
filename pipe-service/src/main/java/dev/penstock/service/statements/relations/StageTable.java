package dev.penstock.service.statements.relations;

import static java.util.Objects.requireNonNull;

import dev.penstock.copy.input.BadFile;
import dev.penstock.copy.input.SliceBuffer;
import dev.penstock.copy.plan.CopyPlan;
import dev.penstock.copy.plan.StagedFiles;
import dev.penstock.copy.scan.FileScan;
import dev.penstock.copy.scan.SummedFile;
import dev.penstock.objectstore.access.Location;
import dev.penstock.objectstore.access.ObjectInfo;
import dev.penstock.objectstore.access.ObjectStore;
import dev.penstock.query.external.ExternalTable;
import dev.penstock.query.rows.ResultColumn;
import dev.penstock.service.stages.Stages;
import dev.penstock.service.statements.loads.CopyRun;
import dev.penstock.service.statements.loads.StageListing;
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

/** Staged files as a table. They are read one at a time and only as far as the query pulls. */
final class StageTable implements ExternalTable {
    private final StagedFiles files;
    private final ObjectStore source;
    private final SliceBuffer.Source buffers;
    private final List<TableColumn> columns;

    StageTable(StagedFiles files, ObjectStore source, SliceBuffer.Source buffers, int highestPosition) {
        this.files = files;
        this.source = source;
        this.buffers = buffers;
        this.columns = files.columns(highestPosition);
    }

    static SqlException unreadable(IOException failure, Stage stage, @Nullable Location file) {
        return failure instanceof BadFile bad && file != null
                ? CopyRun.stoppedBy(bad.error(), Stages.displayName(stage, file), "")
                : new SqlException("091003", "22000", String.valueOf(failure.getMessage()), null);
    }

    @Override
    public List<ResultColumn> columns() {
        return columns.stream()
                .map(column -> new ResultColumn(column.name(), column.type()))
                .toList();
    }

    @Override
    public Batches scan(List<Integer> wantedColumns) {
        // Every position is read, so that each scan of one query sees the same records.
        List<TableColumn> read = IntStream.range(0, columns.size())
                .filter(index -> columns.get(index).id() > 0 || wantedColumns.contains(index))
                .mapToObj(columns::get)
                .toList();
        return new Reading(
                files.plan(read),
                wantedColumns.stream()
                        .map(index -> read.indexOf(columns.get(index)))
                        .toList());
    }

    private final class Reading implements Batches {
        private final CopyPlan plan;
        private final List<Integer> projection;
        private @Nullable Iterator<ObjectInfo> remaining;
        private @Nullable Location current;
        private @Nullable FileScan scan;

        Reading(CopyPlan plan, List<Integer> projection) {
            this.plan = plan;
            this.projection = projection;
        }

        @Override
        public @Nullable ColumnBatch next() {
            try {
                while (scan != null || openNextFile()) {
                    FileScan open = requireNonNull(scan);
                    ColumnBatch batch = open.next();
                    if (open.tally().error() != null) {
                        throw new BadFile(requireNonNull(open.tally().error()));
                    }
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
            try (FileScan closing = scan) {
                scan = null;
            } catch (IOException e) {
                throw unreadable(e, files.stage(), current);
            }
        }

        private boolean openNextFile() throws IOException {
            if (remaining == null) {
                remaining = new StageListing(source, files.files())
                        .all(new ArrayList<>())
                        .iterator();
            }
            if (!remaining.hasNext()) {
                return false;
            }
            current = source.locate(remaining.next().key());
            scan = new FileScan(
                    plan, plan.format().reader(), SummedFile.of(source.open(current.key()), source), buffers);
            return true;
        }
    }
}
