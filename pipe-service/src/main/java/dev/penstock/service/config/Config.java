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
 * A parsed config file, validated as far as is possible without the catalog.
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
        List<TaskConfig> tasks,
        List<SourceFile> sources) {

    public enum LogFormat {
        TEXT,
        JSON
    }

    /**
     * The setup, the pipes and the tasks as one string, without file names or line numbers, for fingerprinting. It holds secrets.
     */
    String declarations() {
        return Stream.of(
                        setup.stream().map(SourceText::text),
                        pipes.stream()
                                .map(pipe -> pipe.name().text() + "\0"
                                        + pipe.copy().text() + "\0"
                                        + pipe.settings().toPipe(QualifiedName.of("P"), "", Namespace.DEFAULT, true)),
                        tasks.stream().map(TaskConfig::declaration))
                .flatMap(part -> part)
                .collect(Collectors.joining("\0"));
    }

    /**
     * The keys that are read only at start, and whose values differ from those in the config that the daemon started
     * with.
     */
    public List<String> keysNeedingRestartSince(Config started) {
        return Stream.of(RestartKey.values())
                .filter(key -> !key.valueIn(this).equals(key.valueIn(started)))
                .map(RestartKey::toString)
                .toList();
    }
}
