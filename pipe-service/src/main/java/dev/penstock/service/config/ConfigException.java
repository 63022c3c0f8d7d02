package dev.penstock.service.config;

import java.nio.file.Path;

/** A mistake in the config. The message starts with its file and line. */
public final class ConfigException extends RuntimeException {
    ConfigException(Path file, int line, String problem) {
        super(file + (line > 0 ? ":" + line : "") + ": " + problem);
    }
}
