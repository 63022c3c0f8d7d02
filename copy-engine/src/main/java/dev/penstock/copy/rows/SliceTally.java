package dev.penstock.copy.rows;

import dev.penstock.store.history.LoadError;
import org.jspecify.annotations.Nullable;

/** How the records of one slice fared. Lines count from the top of the slice. */
public final class SliceTally {
    long parsed;
    long rejected;
    long lines;
    long emptyLines;
    boolean allFit;

    @Nullable
    LoadError firstError;
    /** An error that fails the file whatever ON_ERROR says. */
    @Nullable
    LoadError fatalError;

    public boolean allFit() {
        return allFit;
    }
}
