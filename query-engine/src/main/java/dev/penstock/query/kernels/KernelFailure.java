package dev.penstock.query.kernels;

import dev.penstock.sql.tree.SqlException;
import java.util.Optional;
import java.util.regex.Pattern;

/** A kernel's error for a value. Only its message survives the way through DuckDB, so the message carries the codes. */
public final class KernelFailure extends RuntimeException {
    private static final Pattern TEXT =
            Pattern.compile(Pattern.quote(KernelFailure.class.getName()) + ": (\\w+) (\\w+) (.*)");

    public KernelFailure(String code, String sqlState, String message) {
        super(code + " " + sqlState + " " + message, null, false, false);
    }

    /** Recovers a kernel's error from DuckDB's error message, if it holds one. */
    public static Optional<SqlException> findIn(String message) {
        return TEXT.matcher(message)
                .results()
                .findFirst()
                .map(found -> new SqlException(found.group(1), found.group(2), found.group(3), null));
    }
}
