package dev.penstock.service.statements.rows;

import static dev.penstock.query.translation.ChangeTranslator.ACTION;
import static dev.penstock.query.translation.ChangeTranslator.POSITION;
import static dev.penstock.query.translation.ChangeTranslator.SEGMENT;

import dev.penstock.query.rows.ResultBatches;
import dev.penstock.query.translation.RowAction;
import dev.penstock.sql.tree.SqlException;
import dev.penstock.store.columns.ColumnBatch;
import dev.penstock.store.columns.FixedColumn;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads the result of a {@link ChangeTranslator}'s query, and gives one change for each row of the table. Several source
 * rows may all delete a target row. If they would do anything else, the result would depend on their order.
 */
final class ResolvedChanges {
    /** A row of the result. The segment and position mean nothing for a new row. */
    record Change(ColumnBatch batch, int row, int action, long segmentId, int position) {}

    private final ResultBatches rows;
    private final List<RowAction> actions;
    private final TargetRows targets;
    private final boolean strict;
    private @Nullable Change ahead;
    private long multiJoined;

    /** Unless it is {@code strict}, a delete wins over an update, and otherwise the source's last row does. */
    ResolvedChanges(ResultBatches rows, List<RowAction> actions, TargetRows targets, boolean strict) {
        this.rows = rows;
        this.actions = actions;
        this.targets = targets;
        this.strict = strict;
        this.ahead = at(rows.nextBatch(), 0);
    }

    /** The next change, or null after the last. */
    @Nullable
    Change next() throws IOException {
        Change chosen = ahead;
        if (chosen == null) {
            return null;
        }
        boolean isRepeated = false;
        for (ahead = after(chosen); ahead != null && isSameTarget(chosen, ahead); ahead = after(ahead)) {
            if (strict && !(deletes(chosen) && deletes(ahead))) {
                throw new SqlException(
                        "100090",
                        "42P18",
                        "Duplicate row detected during DML action: more than one source row matches the row of "
                                + targets.describe(chosen.segmentId(), chosen.position())
                                + ". Nothing was changed. Keep one source row for each key, as with QUALIFY ROW_NUMBER() OVER (PARTITION BY key ORDER BY time DESC) = 1.",
                        null);
            }
            chosen = deletes(chosen) ? chosen : ahead;
            isRepeated = true;
        }
        multiJoined += isRepeated ? 1 : 0;
        return chosen;
    }

    /** How many target rows so far were matched more than once. */
    long multiJoined() {
        return multiJoined;
    }

    private boolean deletes(Change change) {
        return actions.get(change.action()).kind() == RowAction.Kind.DELETE;
    }

    private boolean isSameTarget(Change first, Change second) {
        return first.segmentId() == second.segmentId()
                && first.position() == second.position()
                && actions.get(second.action()).kind() != RowAction.Kind.INSERT;
    }

    private @Nullable Change after(Change change) {
        return change.row() + 1 < change.batch().rows()
                ? at(change.batch(), change.row() + 1)
                : at(rows.nextBatch(), 0);
    }

    private static @Nullable Change at(@Nullable ColumnBatch batch, int row) {
        return batch == null
                ? null
                : new Change(batch, row, (int) number(batch, ACTION, row), number(batch, SEGMENT, row), (int)
                        number(batch, POSITION, row));
    }

    private static long number(ColumnBatch batch, int column, int row) {
        return ((FixedColumn) batch.column(column)).getLong(row);
    }
}
