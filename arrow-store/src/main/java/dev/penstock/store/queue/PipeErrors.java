package dev.penstock.store.queue;

import dev.penstock.store.catalog.Catalog;
import dev.penstock.store.definitions.QualifiedName;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The current errors of the pipe steps that only the leader runs. They are in the catalog, so that every node can
 * report them.
 */
public record PipeErrors(Catalog catalog) {
    public enum Step {
        LISTING,
        NOTIFYING
    }

    /** Records an error, or with null, clears it. */
    public void put(QualifiedName pipe, Step step, @Nullable String error) {
        catalog.write(handle -> error == null
                ? handle.execute("DELETE FROM pipe_troubles WHERE pipe = ? AND step = ?", pipe.toString(), step.name())
                : handle.execute("""
                        INSERT INTO pipe_troubles (pipe, step, trouble) VALUES (?, ?, ?)
                        ON CONFLICT (pipe, step) DO UPDATE SET trouble = excluded.trouble""", pipe.toString(), step.name(), error));
    }

    public Optional<String> find(QualifiedName pipe, Step step) {
        return catalog.read(handle -> handle.select(
                        "SELECT trouble FROM pipe_troubles WHERE pipe = ? AND step = ?", pipe.toString(), step.name())
                .mapTo(String.class)
                .findOne());
    }

    /** By the pipe's name. */
    public Map<String, String> of(Step step) {
        return catalog.read(
                handle -> handle.select("SELECT pipe, trouble FROM pipe_troubles WHERE step = ?", step.name())
                        .map((row, context) -> Map.entry(row.getString(1), row.getString(2)))
                        .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue)));
    }
}
