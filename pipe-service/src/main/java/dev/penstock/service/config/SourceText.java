package dev.penstock.service.config;

import java.nio.file.Path;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Text from a file of the config, with where it stands.
 *
 * @param lineForLine whether its lines are the file's lines, which YAML's folded styles are not
 * @param unset the variables, as they are written, that still stand in the text since they have no value
 */
public record SourceText(String text, Path file, int firstLine, boolean lineForLine, Set<String> unset) {
    SourceText(String text, Path file, int firstLine, boolean lineForLine) {
        this(text, file, firstLine, lineForLine, Set.of());
    }

    /** A part of the text that starts in this line of it, counting from 1. */
    SourceText part(String part, int line) {
        return new SourceText(
                part,
                file,
                lineInFile(line),
                lineForLine,
                unset.stream().filter(part::contains).collect(Collectors.toSet()));
    }

    int lineInFile(int line) {
        return firstLine + (lineForLine ? line - 1 : 0);
    }

    /** Leaves the text out, since it may hold a secret. */
    @Override
    public String toString() {
        return file + ":" + firstLine;
    }
}
