package dev.penstock.service.config;

import java.nio.file.Path;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * A piece of text from the config file or a setup file, with its location for error messages.
 *
 * @param keepsLines whether its lines match the file's, which they do not in YAML's folded styles
 * @param unset the variables that had no value, as they still stand in the text
 */
public record SourceText(String text, Path file, int firstLine, boolean keepsLines, Set<String> unset) {
    SourceText(String text, Path file, int firstLine, boolean keepsLines) {
        this(text, file, firstLine, keepsLines, Set.of());
    }

    /** A part of this text, which starts on the given line of it, counting from 1. */
    SourceText part(String part, int line) {
        return new SourceText(
                part,
                file,
                lineInFile(line),
                keepsLines,
                unset.stream().filter(part::contains).collect(Collectors.toSet()));
    }

    int lineInFile(int line) {
        return firstLine + (keepsLines ? line - 1 : 0);
    }

    /** Leaves the text out, since it may hold a secret. */
    @Override
    public String toString() {
        return file + ":" + firstLine;
    }
}
