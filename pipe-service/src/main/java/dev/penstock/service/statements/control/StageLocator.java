package dev.penstock.service.statements.control;

import dev.penstock.copy.plan.StageResolver;
import dev.penstock.expressions.names.Options;
import dev.penstock.objectstore.access.Location;
import dev.penstock.service.runtime.Engine;
import dev.penstock.sql.tree.StagePath;
import dev.penstock.store.definitions.Namespace;
import java.util.List;

/** Turns a statement's location into a file's address. It contacts no store. */
record StageLocator(Engine engine, Namespace namespace) {
    private static final String LOCAL = Location.Scheme.FILE.prefix();

    Location locate(StagePath path) {
        return path instanceof StagePath.Url url
                        && url.url().regionMatches(true, 0, LOCAL, 0, LOCAL.length())
                        && url.url().indexOf(0) < 0
                ? local(url.url().substring(LOCAL.length()))
                : resolve(path).location();
    }

    /** A path on the daemon's machine. A relative one starts where a stage's URL does. */
    Location local(String path) {
        return Location.parse(
                LOCAL + engine.settings().folders().base().resolve(path).normalize());
    }

    StageResolver.Resolved resolve(StagePath path) {
        // A URL is only compared with the locations of stages and pipes, so anyone may name one.
        return (path instanceof StagePath.Url ? engine.stages() : engine.resolver())
                .resolve(
                        path,
                        new Options(List.of(), ""),
                        namespace,
                        engine.store().definitions().current());
    }
}
