package dev.penstock.copy.rows;

import dev.penstock.copy.format.NameMatches;
import dev.penstock.store.history.LoadError;
import dev.penstock.store.history.RejectedRow;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The counts and rejected rows of one slice. Rows and lines count from the top of the slice. */
public final class SliceCounts {
    final List<RejectedRow> kept = new ArrayList<>();
    long parsed;

    /** Those of the parsed records that an earlier load of the file has taken. */
    long passedOver;

    boolean lastWasRejected;
    long rejected;
    long lines;
    long emptyLines;
    boolean allFit;
    final NameMatches names = new NameMatches();
    /** An error that fails the file whatever ON_ERROR says. */
    @Nullable
    LoadError fatalError;

    public long parsed() {
        return parsed;
    }

    public boolean allFit() {
        return allFit;
    }
}
