package dev.penstock.service.config;

import java.util.List;
import java.util.stream.Collectors;

/** Thrown for a config with errors. The message has one line for each, starting with its file and line number. */
public final class ConfigException extends RuntimeException {
    private final transient List<ConfigError> errors;

    public ConfigException(List<ConfigError> errors) {
        super(errors.stream().map(ConfigError::toString).collect(Collectors.joining("\n")));
        this.errors = List.copyOf(errors);
    }

    public List<ConfigError> errors() {
        return errors;
    }
}
