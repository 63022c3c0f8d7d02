package dev.penstock.service.config;

import java.nio.file.Path;

/**
 * One error in the config file or a setup file.
 *
 * @param line 0 if it concerns the whole file
 */
public record ConfigError(Path file, int line, String problem) {
    @Override
    public String toString() {
        return file + (line > 0 ? ":" + line : "") + ": " + problem;
    }
}
