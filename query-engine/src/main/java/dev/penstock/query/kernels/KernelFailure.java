package dev.penstock.query.kernels;

import dev.penstock.sql.tree.SqlException;
import java.util.Optional;
import java.util.regex.Pattern;

/** A kernel's refusal of a value. Only its text survives the way through DuckDB, so the text carries the codes. */
public final class KernelFailure extends RuntimeException {
    private static final Pattern TEXT =
            Pattern.compile(Pattern.quote(KernelFailure.class.getName()) + ": (\\w+) (\\w+) (.*)");

    public KernelFailure(String code, String sqlState, String message) {
        super(code + " " + sqlState + " " + message, null, false, false);
    }

    /** The refusal that an error message of DuckDB's reports, if it reports one. */
    public static Optional<SqlException> findIn(String message) {
        return TEXT.matcher(message)
                .results()
                .findFirst()
                .map(found -> new SqlException(found.group(1), found.group(2), found.group(3), null));
    }
}
