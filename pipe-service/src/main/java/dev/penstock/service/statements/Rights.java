package dev.penstock.service.statements;

import dev.penstock.service.runtime.users.Role;
import dev.penstock.service.runtime.users.User;
import dev.penstock.sql.tree.SqlException;
import dev.penstock.sql.tree.StagePath;
import dev.penstock.sql.tree.Statement;
import java.util.Set;

/** Which role each statement takes. One that is not named here is for admins. */
final class Rights {
    private static final Set<Class<? extends Statement>> OF_READERS = Set.of(
            Statement.Select.class,
            Statement.Use.class,
            Statement.WithoutEffect.class,
            Statement.Describe.class,
            Statement.ShowObjects.class,
            Statement.ShowColumns.class,
            Statement.ShowAbsent.class,
            Statement.ShowParameters.class,
            Statement.AlterSession.class,
            Statement.Transaction.class,
            Statement.ShowLoads.class,
            Statement.ShowPipeStatus.class,
            Statement.ShowSegments.class,
            Statement.ExplainFile.class,
            Statement.ListFiles.class,
            Statement.Get.class);

    /** REMOVE takes an admin too, unless its stage is internal. */
    private static final Set<Class<? extends Statement>> OF_LOADERS =
            Set.of(Statement.Copy.class, Statement.Put.class, Statement.RemoveFiles.class);

    private Rights() {}

    static boolean changesNothing(Statement statement) {
        return OF_READERS.contains(statement.getClass()) || statement instanceof Statement.ShowUnreadableMessages;
    }

    static void require(User user, Statement statement) {
        user.require(
                OF_READERS.contains(statement.getClass())
                        ? Role.READER
                        : OF_LOADERS.contains(statement.getClass()) ? Role.LOADER : Role.ADMIN,
                "This statement");
        if (statement instanceof Statement.CreatePipe pipe
                && pipe.copy().source() instanceof StagePath.User own
                && !user.equals(User.ADMIN)) {
            throw SqlException.invalid(
                    "A pipe is no one user's, so it cannot read your @~. Use a named stage.", own.position());
        }
    }
}
