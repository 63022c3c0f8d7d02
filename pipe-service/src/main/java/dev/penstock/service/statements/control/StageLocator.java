package dev.penstock.service.statements.control;

import dev.penstock.copy.plan.StageResolver;
import dev.penstock.expressions.names.Options;
import dev.penstock.objectstore.access.Location;
import dev.penstock.service.runtime.stages.StageAccess;
import dev.penstock.sql.tree.StagePath;
import dev.penstock.store.definitions.DefinitionStore;
import dev.penstock.store.definitions.Namespace;
import java.nio.file.Path;
import java.util.List;

/**
 * Turns a path that a statement gives into a file's location. It contacts no object store.
 *
 * @param localBase where a relative local path starts, as for the URL of a stage
 */
public record StageLocator(DefinitionStore definitions, StageAccess stages, Path localBase, Namespace namespace) {
    private static final String LOCAL = Location.Scheme.FILE.prefix();

    Location locate(StagePath path) {
        return path instanceof StagePath.Url url
                        && url.url().regionMatches(true, 0, LOCAL, 0, LOCAL.length())
                        && url.url().indexOf(0) < 0
                ? local(url.url().substring(LOCAL.length()))
                : stages.locate(path, namespace, definitions.current());
    }

    /** The location of a path on the daemon's machine. */
    Location local(String path) {
        return Location.parse(LOCAL + localBase.resolve(path).normalize());
    }

    StageResolver.Resolved resolve(StagePath path) {
        return stages.resolve(path, new Options(List.of(), ""), namespace, definitions.current());
    }
}
