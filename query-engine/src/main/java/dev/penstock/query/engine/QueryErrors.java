package dev.penstock.query.engine;

import dev.penstock.query.kernels.KernelFailure;
import dev.penstock.sql.tree.SqlException;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Objects;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Builds the errors of queries, and translates DuckDB's errors into the user's terms, without any of the generated SQL.
 */
public final class QueryErrors {
    /** Matches the first line of a DuckDB error. The lines after it quote the generated SQL. */
    private static final Pattern HEADLINE = Pattern.compile("(?:([A-Za-z ]+) Error: )?(.*)");

    private static final Pattern NOT_GROUPED =
            Pattern.compile("column \"?(.*?)#[0-9]+\"? must appear in the GROUP BY", Pattern.CASE_INSENSITIVE);

    private QueryErrors() {}

    /** The error of a query that has run for longer than {@code query-timeout}. */
    public static SqlException timedOut(Duration timeout) {
        String seconds =
                BigDecimal.valueOf(timeout.toMillis(), 3).stripTrailingZeros().toPlainString();
        return new SqlException(
                "000630",
                "57014",
                "The query ran longer than its limit of " + seconds
                        + " s. Narrow it, or raise the setting `query-timeout`.",
                null);
    }

    /** Snowflake's error for a query, or any other statement, that was cancelled. */
    public static SqlException cancelled() {
        return cancelled("SQL execution canceled.");
    }

    public static SqlException cancelled(String message) {
        return new SqlException("000604", "57014", message, null);
    }

    static SqlException explain(SQLException failure, QueryLimits limits) {
        String text = String.valueOf(failure.getMessage());
        return KernelFailure.findIn(text).orElseGet(() -> explain(unwrap(text), limits));
    }

    /** Strips the error kind that the JDBC driver puts before DuckDB's own. */
    private static String unwrap(String text) {
        return text.replaceFirst("^Invalid Input Error: (?=[A-Za-z ]+ Error: )", "");
    }

    private static SqlException explain(String text, QueryLimits limits) {
        Matcher notGrouped = NOT_GROUPED.matcher(text);
        if (text.startsWith("Binder") && notGrouped.find()) {
            return new SqlException(
                    "000979",
                    "42601",
                    "The column " + notGrouped.group(1) + " must be in GROUP BY or inside an aggregate function.",
                    null);
        }
        MatchResult headline = HEADLINE.matcher(text).results().findFirst().orElseThrow();
        return explain(
                Objects.requireNonNullElse(headline.group(1), ""),
                headline.group(2).replaceAll("#[0-9]+", ""),
                limits);
    }

    private static SqlException explain(String kind, String message, QueryLimits limits) {
        if (kind.equals("Out of Memory")) {
            return new SqlException(
                    "000603",
                    "53200",
                    "The query needs more than the " + (limits.memoryBytes() >> 20)
                            + " MiB that queries share. Narrow it, or raise the setting `memory`.",
                    null);
        }
        if (message.startsWith("Division by zero")) {
            return new SqlException(
                    "100051", "22012", "Division by zero. Use DIV0 or NULLIF where a divisor may be zero.", null);
        }
        if (message.startsWith("More than one row returned by a subquery")) {
            return new SqlException("090150", "22000", "A subquery in an expression gave more than one row.", null);
        }
        if (message.startsWith("Overflow")
                || (kind.equals("Conversion")
                        && message.matches("(?i).*(cast value|casting value|out of range for the destination).*"))) {
            return new SqlException(
                    "100046",
                    "22003",
                    "A number is out of range for its type. NUMBER(38,0) holds more than INT, and FLOAT more than either.",
                    null);
        }
        if (message.startsWith("Max expression depth")) {
            return SqlException.invalid("The query is nested too deeply.");
        }
        return kind.equals("Binder") || kind.equals("Parser")
                ? SqlException.invalid(message)
                : new SqlException("100000", "22000", message, null);
    }
}
