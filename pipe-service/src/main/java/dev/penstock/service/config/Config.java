package dev.penstock.service.config;

import dev.penstock.service.engine.EngineSettings;
import java.util.List;
import java.util.stream.Stream;

/**
 * A config file, checked as far as it can be without the catalog.
 *
 * @param sources the file and then its setup files, as they were read; none for the defaults
 */
public record Config(
        ServerAddress server,
        EngineSettings engine,
        List<ListenerConfig> listeners,
        List<SourceText> setup,
        List<PipeConfig> pipes,
        List<SourceFile> sources) {

    /** The keys that only a start reads, and that this config sets otherwise than the one that was started. */
    public List<String> keysNeedingRestartSince(Config started) {
        return Stream.of(StartKey.values())
                .filter(key -> !key.valueIn(this).equals(key.valueIn(started)))
                .map(StartKey::toString)
                .toList();
    }
}
