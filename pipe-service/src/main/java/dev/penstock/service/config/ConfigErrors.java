package dev.penstock.service.config;

import java.nio.file.Path;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Collects the errors of one reading of the config, so that all are reported together. */
final class ConfigErrors {
    /** A set, because YAML aliases can report the same error many times. */
    private final Set<ConfigError> found = new LinkedHashSet<>();

    void add(Path file, int line, String problem) {
        found.add(new ConfigError(file, line, problem));
    }

    boolean isEmpty() {
        return found.isEmpty();
    }

    void throwIfAny() {
        if (!found.isEmpty()) {
            List<Path> files = found.stream().map(ConfigError::file).distinct().toList();
            throw new ConfigException(found.stream()
                    .sorted(Comparator.comparingInt((ConfigError error) -> files.indexOf(error.file()))
                            .thenComparingInt(ConfigError::line))
                    .toList());
        }
    }
}
