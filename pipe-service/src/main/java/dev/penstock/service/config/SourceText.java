package dev.penstock.service.config;

import dev.penstock.sql.tree.Position;
import dev.penstock.sql.tree.SqlException;
import java.nio.file.Path;
import java.util.function.Supplier;

/**
 * Text from a file of the config, with where it stands.
 *
 * @param lineForLine whether its lines are the file's lines, which YAML's folded styles are not
 */
public record SourceText(String text, Path file, int firstLine, boolean lineForLine) {
    /** Runs a step that reads this SQL, and moves the place of any mistake into the file. */
    <T> T reading(Supplier<T> step) {
        try {
            return step.get();
        } catch (SqlException e) {
            Position place = e.position();
            throw new ConfigException(
                    file,
                    firstLine + (lineForLine && place != null ? place.line() - 1 : 0),
                    String.valueOf(e.getMessage()));
        }
    }

    /** Leaves the text out, since it may hold a secret. */
    @Override
    public String toString() {
        return file + ":" + firstLine;
    }
}
