package dev.penstock.service.config;

import dev.penstock.service.runtime.EngineSettings;
import dev.penstock.service.runtime.users.Account;
import dev.penstock.store.definitions.Namespace;
import dev.penstock.store.definitions.QualifiedName;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A config file, checked as far as it can be without the catalog.
 *
 * @param sources the file and then its setup files, as they were read; none for the defaults
 */
public record Config(
        ServerAddress server,
        LogFormat logFormat,
        Duration sessionTimeout,
        List<Account> users,
        EngineSettings engine,
        List<ListenerConfig> listeners,
        List<SourceText> setup,
        List<PipeConfig> pipes,
        List<SourceFile> sources) {

    public enum LogFormat {
        TEXT,
        JSON
    }

    /** All that the config declares in the catalog, secrets included, with nothing of where or how it was written. */
    String declarations() {
        return Stream.concat(
                        setup.stream().map(SourceText::text),
                        pipes.stream()
                                .map(pipe -> pipe.name().text() + "\0"
                                        + pipe.copy().text() + "\0"
                                        + pipe.settings().toPipe(QualifiedName.of("P"), "", Namespace.DEFAULT, true)))
                .collect(Collectors.joining("\0"));
    }

    /** The keys that only a start reads, and that this config sets otherwise than the one that was started. */
    public List<String> keysNeedingRestartSince(Config started) {
        return Stream.of(StartKey.values())
                .filter(key -> !key.valueIn(this).equals(key.valueIn(started)))
                .map(StartKey::toString)
                .toList();
    }
}
