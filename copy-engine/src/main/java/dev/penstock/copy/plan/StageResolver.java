package dev.penstock.copy.plan;

import dev.penstock.expressions.names.Options;
import dev.penstock.objectstore.access.KeySegments;
import dev.penstock.objectstore.access.Location;
import dev.penstock.sql.tree.Position;
import dev.penstock.sql.tree.SqlException;
import dev.penstock.sql.tree.StagePath;
import dev.penstock.store.definitions.Definitions;
import dev.penstock.store.definitions.Namespace;
import dev.penstock.store.definitions.Stage;

/** Resolves a stage reference, such as {@code @landing/2024/}, to a stage and a location. */
@FunctionalInterface
public interface StageResolver {
    /**
     * A stage and a prefix in it.
     *
     * @param stage a temporary definition, for a reference that names none, such as {@code @~} or a bare URL
     */
    record Resolved(Stage stage, Location location) {}

    /** The options are the statement's, from which a bare URL takes its credentials. */
    Resolved resolve(StagePath reference, Options options, Namespace namespace, Definitions definitions);

    /** A path below a stage. */
    static Resolved below(Stage stage, String path, Position position) {
        Location root = Location.parse(stage.url());
        if (!root.scheme().isCloud() && !KeySegments.isNormalized(path)) {
            throw SqlException.invalid("A path in a folder stage cannot hold '.', '..' or '//'.", position);
        }
        return new Resolved(stage, root.append(path.isEmpty() || stage.url().endsWith("/") ? path : "/" + path));
    }
}
