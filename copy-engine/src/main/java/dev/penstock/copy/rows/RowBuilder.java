package dev.penstock.copy.rows;

import static java.util.Objects.requireNonNull;

import dev.penstock.copy.convert.Converter;
import dev.penstock.copy.convert.Converters;
import dev.penstock.copy.format.Records;
import dev.penstock.copy.format.Rejections;
import dev.penstock.copy.format.Slice;
import dev.penstock.copy.format.TextValues;
import dev.penstock.copy.plan.ColumnSource;
import dev.penstock.copy.plan.CopyPlan;
import dev.penstock.copy.text.BadValue;
import dev.penstock.store.columns.Column;
import dev.penstock.store.columns.ColumnBatch;
import dev.penstock.store.definitions.TableColumn;
import dev.penstock.store.history.LoadError;
import dev.penstock.store.segments.BatchEncoder;
import dev.penstock.store.segments.EncodedBatch;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Runs a plan on records, a column at a time, and collects the rows that survive. For one thread at a time. */
public final class RowBuilder {
    private static final String NULL_IN_REQUIRED_COLUMN =
            "NULL result in a non-nullable column. Fill the value in, or declare the column without NOT NULL.";

    /** Appends one value per record to a column. */
    private interface ColumnFiller {
        void fill(Records records, Column target);
    }

    private final CopyPlan plan;
    private final ColumnBatch batch;
    private final BatchEncoder encoder;
    private final List<ColumnFiller> fillers = new ArrayList<>();
    private final Rejections rejections = new Rejections();
    private @Nullable DayOrders dayOrders;
    private int batchesDrained;

    public RowBuilder(CopyPlan plan) {
        this.plan = plan;
        this.batch = ColumnBatch.empty(plan.table().types());
        this.encoder = new BatchEncoder(plan.table());
        for (int i = 0; i < plan.sources().size(); i++) {
            fillers.add(
                    plan.sources().get(i) instanceof ColumnSource.Field field
                            ? converting(field.index(), plan.table().columns().get(i))
                            : RowBuilder::fillWithNulls);
        }
    }

    public CopyPlan plan() {
        return plan;
    }

    public int batchesDrained() {
        return batchesDrained;
    }

    public ColumnBatch batch() {
        return batch;
    }

    /** Takes the rows collected so far, and starts again. */
    public EncodedBatch drain() {
        EncodedBatch encoded = encoder.encode(batch);
        batch.truncate(0);
        batchesDrained++;
        return encoded;
    }

    /** Adds the good rows of a slice to the batch, calling back each time that it is full. */
    public SliceTally add(Slice slice, DayOrders fileOrders, Runnable whenFull) {
        dayOrders = fileOrders;
        SliceTally tally = new SliceTally();
        Records records = slice.records();
        for (rejections.clear(); tally.fatalError == null && records.advance(rejections); rejections.clear()) {
            int first = batch.rows();
            for (int i = 0; i < fillers.size(); i++) {
                fillers.get(i).fill(records, batch.column(i));
            }
            batch.addRows(records.size());
            batch.remove(first, rejections.rows());
            count(records, tally);
            if (batch.isFull()) {
                whenFull.run();
            }
        }
        // An idle builder must not keep the file's sample alive.
        dayOrders = null;
        tally.lines = records.lines();
        tally.emptyLines = records.emptyLines();
        tally.allFit = records.allFit();
        return tally;
    }

    private ColumnFiller converting(int field, TableColumn column) {
        Converter converter = Converters.to(
                column.type(),
                plan.format().values(),
                () -> requireNonNull(dayOrders).of(field),
                plan.truncateText());
        Converter.Faults faults = (row, fault) -> rejections.reject(row, field, fault);
        return (records, target) -> {
            TextValues values = records.field(field);
            converter.append(values, target, faults);
            if (!column.nullable()) {
                for (int row = values.nextNull(0); row < values.size(); row = values.nextNull(row + 1)) {
                    faults.found(row, new BadValue("100088", "22000", NULL_IN_REQUIRED_COLUMN));
                }
            }
        };
    }

    private static void fillWithNulls(Records records, Column target) {
        for (int row = 0; row < records.size(); row++) {
            target.appendNull();
        }
    }

    private void count(Records records, SliceTally tally) {
        int counted = records.size();
        for (Rejections.Rejection rejection : rejections.inRowOrder()) {
            if (tally.firstError == null) {
                tally.firstError = locate(rejection, records);
            }
            if (rejection.fault().failsFile()) {
                tally.fatalError = locate(rejection, records);
                counted = rejection.row() + 1;
                break;
            }
        }
        tally.parsed += counted;
        tally.rejected += rejections.rows().get(0, counted).cardinality();
    }

    private LoadError locate(Rejections.Rejection rejection, Records records) {
        BadValue fault = rejection.fault();
        Records.Place place = records.placeOf(rejection.row(), rejection.field());
        String column = rejection.field() == Rejections.WHOLE_RECORD
                ? null
                : plan.shape().fields().get(rejection.field()).label();
        return new LoadError(
                requireNonNull(fault.getMessage()),
                fault.code(),
                fault.sqlState(),
                place.line(),
                place.character(),
                column);
    }
}
