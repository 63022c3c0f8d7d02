package dev.penstock.service.statements.transfers;

import dev.penstock.service.statements.session.Session;
import dev.penstock.sql.tree.SqlException;
import dev.penstock.sql.tree.StagePath;
import dev.penstock.store.definitions.Namespace;
import dev.penstock.store.definitions.QualifiedName;
import java.util.List;

/**
 * A file or a prefix in a stage, with the namespace in which the stage's name is resolved.
 *
 * @param location as it is written in SQL, such as {@code @stage/path}
 */
public record StageAddress(String location, Namespace namespace) {
    /** The root of the stage that the path is in. */
    static StageAddress rootOf(StagePath path, Namespace namespace) {
        String stage;
        if (path instanceof StagePath.Named named) {
            stage = new QualifiedName(named.stage().parts()).toString();
        } else if (path instanceof StagePath.OfTable owned) {
            QualifiedName table = new QualifiedName(owned.table().parts());
            stage = (table.parts().size() > 1 ? table.parent() + ".%" : "%") + new QualifiedName(List.of(table.last()));
        } else if (path instanceof StagePath.User) {
            stage = "~";
        } else {
            throw notInternal("A URL");
        }
        return new StageAddress("@" + stage + "/", namespace);
    }

    static SqlException notInternal(String subject) {
        return new SqlException(
                "091093",
                "55000",
                subject + " is external, and PUT and GET work only with internal stages. Use @~, @%table or a stage"
                        + " that has no URL.",
                null);
    }

    StageAddress append(String path) {
        return new StageAddress(location + path, namespace);
    }

    /** The same address as a session sees it, where a temporary stage or table hides a permanent one. */
    public StageAddress seenBy(Session session) {
        return new StageAddress(location, namespace.with(session.namespace().temporaries()));
    }
}
