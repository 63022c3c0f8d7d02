package dev.penstock.service.config;

import java.nio.file.Path;

/**
 * One error in the config file, or in a SQL file that its {@code setup-files} names.
 *
 * @param line 0 if it concerns the whole file
 */
public record ConfigError(Path file, int line, String problem) {
    @Override
    public String toString() {
        return file + (line > 0 ? ":" + line : "") + ": " + problem;
    }
}
