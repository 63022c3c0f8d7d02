package dev.penstock.service.statements.objects;

import dev.penstock.copy.binding.Options;
import dev.penstock.service.engine.Quantities;
import dev.penstock.store.definitions.Pipe;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * What a pipe has beside its COPY statement, whether the config states it or CREATE PIPE does.
 *
 * @param sweepEvery zero for no listing after the first
 */
public record PipeSettings(
        @Nullable String pattern,
        boolean autoIngest,
        boolean backfill,
        Pipe.OnFileChange onFileChange,
        Duration sweepEvery,
        String comment) {
    public static final Duration DEFAULT_SWEEP = Duration.ofMinutes(15);

    static PipeSettings read(Options options) {
        options.refuse("is not supported yet.", "ERROR_INTEGRATION");
        boolean autoIngest = options.flag("AUTO_INGEST").orElse(false);
        if (!autoIngest) {
            options.refuse("needs AUTO_INGEST = TRUE.", "BACKFILL", "SWEEP_EVERY");
        }
        return new PipeSettings(
                null,
                autoIngest,
                options.flag("BACKFILL").orElse(false),
                options.choice("ON_FILE_CHANGE", Pipe.OnFileChange.class).orElse(Pipe.OnFileChange.HOLD),
                options.parsed("SWEEP_EVERY", Quantities::durationOrOff).orElse(DEFAULT_SWEEP),
                options.text("COMMENT").orElse(""));
    }
}
