package dev.penstock.service.config;

import java.util.List;
import java.util.stream.Collectors;

/** The config has mistakes. The message has a line for each, which starts with its file and line. */
public final class ConfigException extends RuntimeException {
    private final transient List<Mistake> mistakes;

    public ConfigException(List<Mistake> mistakes) {
        super(mistakes.stream().map(Mistake::toString).collect(Collectors.joining("\n")));
        this.mistakes = List.copyOf(mistakes);
    }

    public List<Mistake> mistakes() {
        return mistakes;
    }
}
