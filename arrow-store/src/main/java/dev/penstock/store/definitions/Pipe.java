package dev.penstock.store.definitions;

import static com.fasterxml.jackson.annotation.JsonInclude.Include.NON_DEFAULT;

import com.fasterxml.jackson.annotation.JsonInclude;
import org.jspecify.annotations.Nullable;

/**
 * The definition of a pipe: a COPY statement that runs for each new file.
 *
 * @param copy a COPY INTO statement, whose short names are looked up in the namespace
 * @param pattern stated beside the statement, in place of a PATTERN inside it
 * @param sweepMillis the time between listings, or 0 for none after the first
 * @param configured whether the config file owns the pipe, and so removes it when it is taken out
 * @param paused whether its files only queue
 * @param errorIntegration the notification integration that hears of its failed and held files
 */
public record Pipe(
        QualifiedName name,
        String copy,
        Namespace namespace,
        @Nullable String pattern,
        boolean autoIngest,
        boolean backfill,
        OnFileChange onFileChange,
        long sweepMillis,
        boolean configured,
        String comment,
        @JsonInclude(NON_DEFAULT) boolean paused,
        @JsonInclude(NON_DEFAULT) @Nullable String errorIntegration)
        implements Definition {
    /** What to do with new content under the name of a loaded file. */
    public enum OnFileChange {
        HOLD,
        APPEND,
        REPLACE
    }

    public Pipe withPaused(boolean value) {
        return new Pipe(
                name,
                copy,
                namespace,
                pattern,
                autoIngest,
                backfill,
                onFileChange,
                sweepMillis,
                configured,
                comment,
                value,
                errorIntegration);
    }
}
