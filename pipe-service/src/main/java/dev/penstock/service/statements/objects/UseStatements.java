package dev.penstock.service.statements.objects;

import dev.penstock.expressions.names.Names;
import dev.penstock.service.statements.session.Result;
import dev.penstock.sql.tree.SqlException;
import dev.penstock.sql.tree.Statement;
import dev.penstock.store.definitions.Database;
import dev.penstock.store.definitions.Definition;
import dev.penstock.store.definitions.Schema;

/** Executes USE, and the statements about roles and warehouses that Snowflake scripts put beside it. */
public final class UseStatements {
    private UseStatements() {}

    public static String use(DraftEditor editor, Statement.Use use) {
        Class<? extends Definition> kind = use.kind() == Statement.Use.Kind.DATABASE ? Database.class : Schema.class;
        editor.session()
                .use(Names.resolve(kind, use.name(), editor.namespace(), editor.draft())
                        .name());
        return Result.DONE;
    }

    public static String ignore(DraftEditor editor, Statement.NoOp statement) {
        if (statement.what().equals("REVOKE")) {
            // A REVOKE that succeeded would make its author believe that the access had ended.
            throw SqlException.invalid(
                    "REVOKE is not supported. Lower the user's role in the config, or take the user out.");
        }
        editor.notices()
                .add(statement.what()
                        + " has no effect: Penstock has no warehouses, and a user's role is set in the config.");
        return Result.DONE;
    }
}
