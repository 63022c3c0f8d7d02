package dev.penstock.service.statements.loads;

import dev.penstock.service.runtime.HumanText;
import dev.penstock.sql.tree.SqlException;
import org.jspecify.annotations.Nullable;

/** Checks the LIMIT of a SHOW statement. */
final class ShowLimit {
    private ShowLimit() {}

    static long of(@Nullable Long stated, long byDefault, long max) {
        if (stated != null && stated > max) {
            throw SqlException.invalid("The LIMIT of this statement is at most " + HumanText.count(max, "row") + ".");
        }
        return stated == null ? byDefault : stated;
    }
}
