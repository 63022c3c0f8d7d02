package dev.penstock.service.config;

import java.nio.file.Path;

/**
 * Something wrong in the config.
 *
 * @param line 0 if it concerns the whole file
 */
public record Mistake(Path file, int line, String problem) {
    @Override
    public String toString() {
        return file + (line > 0 ? ":" + line : "") + ": " + problem;
    }
}
