package dev.penstock.service.statements.objects;

import dev.penstock.expressions.names.Options;
import dev.penstock.expressions.names.Suggestions;
import dev.penstock.service.runtime.UnitParser;
import dev.penstock.sql.tree.Name;
import dev.penstock.sql.tree.Position;
import dev.penstock.sql.tree.SqlException;
import dev.penstock.store.definitions.Namespace;
import dev.penstock.store.definitions.Pipe;
import dev.penstock.store.definitions.QualifiedName;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A pipe's settings, apart from its COPY statement, from either the config or CREATE PIPE.
 *
 * @param sweepEvery how often the location is listed for missed files; zero for only the first listing
 * @param paused in the config, it applies only when the pipe is first created
 */
public record PipeSettings(
        @Nullable String pattern,
        boolean autoIngest,
        boolean backfill,
        Pipe.OnFileChange onFileChange,
        Duration sweepEvery,
        String comment,
        boolean paused,
        @Nullable Name errorIntegration) {
    public static final Duration DEFAULT_SWEEP = Duration.ofMinutes(15);

    private static final List<String> ALTERABLE =
            List.of("PIPE_EXECUTION_PAUSED", "ON_FILE_CHANGE", "ERROR_INTEGRATION", "SWEEP_EVERY", "COMMENT");

    /**
     * Reads the options of CREATE PIPE. {@code paused} is the state of the pipe being replaced, which the new one keeps
     * by default.
     */
    static PipeSettings read(Options options, boolean paused) {
        boolean autoIngest = options.flag("AUTO_INGEST").orElse(false);
        if (!autoIngest) {
            options.refuse("needs AUTO_INGEST = TRUE.", "BACKFILL");
        }
        boolean backfill = options.flag("BACKFILL").orElse(false);
        return new PipeSettings(null, autoIngest, backfill, Pipe.OnFileChange.HOLD, DEFAULT_SWEEP, "", paused, null)
                .with(options);
    }

    /** An existing pipe's settings, with those in {@code unset} reset to their defaults. */
    static PipeSettings of(Pipe pipe, List<Name> unset) {
        Set<String> names = new HashSet<>();
        for (Name name : unset) {
            if (!ALTERABLE.contains(name.last())) {
                throw SqlException.invalid(
                        name + " cannot be unset." + Suggestions.didYouMean(name.last(), ALTERABLE), name.position());
            }
            names.add(name.last());
        }
        return new PipeSettings(
                pipe.pattern(),
                pipe.autoIngest(),
                pipe.backfill(),
                names.contains("ON_FILE_CHANGE") ? Pipe.OnFileChange.HOLD : pipe.onFileChange(),
                names.contains("SWEEP_EVERY") ? DEFAULT_SWEEP : Duration.ofMillis(pipe.sweepMillis()),
                names.contains("COMMENT") ? "" : pipe.comment(),
                pipe.paused() && !names.contains("PIPE_EXECUTION_PAUSED"),
                pipe.errorIntegration() == null || names.contains("ERROR_INTEGRATION")
                        ? null
                        : new Name(List.of(pipe.errorIntegration()), new Position(1, 1)));
    }

    /** Applies the options that both CREATE PIPE and ALTER PIPE accept. */
    PipeSettings with(Options options) {
        if (!autoIngest) {
            options.refuse("needs AUTO_INGEST = TRUE.", "SWEEP_EVERY");
        }
        return new PipeSettings(
                pattern,
                autoIngest,
                backfill,
                options.choice("ON_FILE_CHANGE", Pipe.OnFileChange.class).orElse(onFileChange),
                options.parsed("SWEEP_EVERY", UnitParser::durationOrOff).orElse(sweepEvery),
                options.text("COMMENT").orElse(comment),
                options.flag("PIPE_EXECUTION_PAUSED").orElse(paused),
                options.name("ERROR_INTEGRATION").orElse(errorIntegration));
    }

    public Pipe toPipe(QualifiedName name, String copy, Namespace namespace, boolean configured) {
        return new Pipe(
                name,
                copy,
                namespace,
                pattern,
                autoIngest,
                backfill,
                onFileChange,
                sweepEvery.toMillis(),
                configured,
                comment,
                paused,
                errorIntegration == null ? null : errorIntegration.last());
    }
}
