package dev.penstock.service.api.drivers;

import dev.penstock.service.statements.StatementRunner;
import dev.penstock.sql.tree.Statement;
import java.util.Map;
import java.util.Set;

/** Snowflake's numbers for the kinds of statement, by which a driver tells a result from an update count. */
final class StatementTypes {
    private static final int SHOW = 0x4400;
    private static final int DEFINITION = 0x6000;

    private static final Map<Class<? extends Statement>, Integer> NUMBERS = Map.ofEntries(
            Map.entry(Statement.Select.class, 0x1000),
            Map.entry(Statement.Insert.class, 0x3100),
            Map.entry(Statement.Delete.class, 0x3300),
            Map.entry(Statement.Copy.class, 0x3600),
            Map.entry(Statement.AlterSession.class, 0x4100),
            Map.entry(Statement.Use.class, 0x4300),
            Map.entry(Statement.ExplainFile.class, 0x4500),
            Map.entry(Statement.Describe.class, 0x4500),
            Map.entry(Statement.ListFiles.class, 0x4701),
            Map.entry(Statement.Transaction.class, 0x5000),
            Map.entry(Statement.Get.class, 0x7101),
            Map.entry(Statement.Put.class, 0x7102),
            Map.entry(Statement.RemoveFiles.class, 0x7103));

    /** These need no rights, and yet running one is no way to describe it. */
    private static final Set<Class<? extends Statement>> WITH_EFFECT =
            Set.of(Statement.Use.class, Statement.AlterSession.class, Statement.Transaction.class, Statement.Get.class);

    private StatementTypes() {}

    static int numberOf(Class<? extends Statement> kind) {
        return NUMBERS.getOrDefault(kind, kind.getSimpleName().startsWith("Show") ? SHOW : DEFINITION);
    }

    static boolean onlyReads(Statement statement) {
        return StatementRunner.changesNothing(statement) && !WITH_EFFECT.contains(statement.getClass());
    }
}
