package dev.penstock.service.statements.control;

import dev.penstock.objectstore.access.Location;
import dev.penstock.objectstore.access.ObjectStore;
import dev.penstock.service.pipes.CompiledPipes;
import dev.penstock.service.runtime.stages.StageAccess;
import dev.penstock.sql.tree.SqlException;
import dev.penstock.store.definitions.Definitions;
import dev.penstock.store.definitions.Stage;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * The locations that EXPLAIN FILE may look into: those of all stages and pipes. It opens no others, so any user may
 * safely name any URL.
 */
final class FileRoots {
    /** A location, and the store that reaches it. */
    record Root(Location prefix, ObjectStore store) {
        boolean contains(Location file) {
            return file.toString().startsWith(prefix.toString());
        }
    }

    private final StageAccess stages;
    private final Definitions definitions;
    private final List<Root> roots = new ArrayList<>();

    FileRoots(StageAccess stages, Definitions definitions, CompiledPipes pipes) {
        this.stages = stages;
        this.definitions = definitions;
        // First, since a pipe's rights may cover only its own part of a stage.
        pipes.ready().values().forEach(pipe -> roots.add(new Root(pipe.location(), pipe.source())));
        definitions.all(Stage.class).forEach(this::add);
    }

    void add(Stage stage) {
        try {
            roots.add(new Root(Location.parse(stage.url()), stages.open(stage, definitions)));
        } catch (SqlException unusable) {
            // A stage whose integration is disabled or gone must not keep the others from being searched.
        }
    }

    List<Root> all() {
        return List.copyOf(roots);
    }

    Optional<Root> containing(Location file) {
        return roots.stream().filter(root -> root.contains(file)).findFirst();
    }
}
