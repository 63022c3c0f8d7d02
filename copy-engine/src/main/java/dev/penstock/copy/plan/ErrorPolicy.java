package dev.penstock.copy.plan;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The ON_ERROR option: how many bad rows a file may have and still load its good ones. */
public sealed interface ErrorPolicy {
    record AbortStatement() implements ErrorPolicy {}

    record Continue() implements ErrorPolicy {}

    record SkipFile(long atErrors) implements ErrorPolicy {}

    record SkipFileOverShare(int percent) implements ErrorPolicy {}

    static ErrorPolicy parse(String text) {
        Matcher skip = Pattern.compile("(?i)SKIP_FILE(?:_([1-9][0-9]{0,8})|_([0-9]{1,2}|100)%)?")
                .matcher(text);
        if (skip.matches()) {
            return skip.group(2) != null
                    ? new SkipFileOverShare(Integer.parseInt(skip.group(2)))
                    : new SkipFile(skip.group(1) == null ? 1 : Long.parseLong(skip.group(1)));
        }
        return switch (text.toUpperCase(Locale.ROOT)) {
            case "ABORT_STATEMENT" -> new AbortStatement();
            case "CONTINUE" -> new Continue();
            default ->
                throw new IllegalArgumentException(
                        "It takes ABORT_STATEMENT, CONTINUE, SKIP_FILE, SKIP_FILE_n or 'SKIP_FILE_n%'.");
        };
    }

    /** The number of bad rows that fails a file of this many rows. A file of only bad rows always fails. */
    default long limit(long rows) {
        if (this instanceof SkipFile skip) {
            return skip.atErrors();
        }
        if (this instanceof SkipFileOverShare share) {
            return rows / 100 * share.percent() + rows % 100 * share.percent() / 100 + 1;
        }
        return this instanceof Continue ? Math.max(rows, 1) : 1;
    }

    /** Whether this many bad rows fail the file however many good rows follow, so that reading can stop. */
    default boolean alwaysFails(long errors) {
        return (this instanceof SkipFile || this instanceof AbortStatement) && errors >= limit(0);
    }
}
