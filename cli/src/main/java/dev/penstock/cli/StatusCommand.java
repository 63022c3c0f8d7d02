package dev.penstock.cli;

import dev.penstock.cli.connections.SqlConnection;
import dev.penstock.service.api.wire.ClientResult;
import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The {@code penstock status} command, which prints SHOW PIPE STATUS, and SHOW TASK STATUS if there are tasks. */
@Command(
        name = "status",
        description = "Shows how each pipe and task is getting on, and why if it is not.",
        sortOptions = false)
final class StatusCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Mixin
    ConnectionOptions target = new ConnectionOptions();

    @Option(names = "--format", paramLabel = "FORMAT", description = OutputFormat.CHOICES)
    OutputFormat format = OutputFormat.TABLE;

    StatusCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws IOException {
        try (SqlConnection connection = target.connect(terminal, terminal::readPassword)) {
            return new ScriptRunner(connection, new ShellSettings(format, false), terminal)
                    .runToExitStatus("SHOW PIPE STATUS" + (hasTasks(connection) ? "; SHOW TASK STATUS" : ""));
        }
    }

    private static boolean hasTasks(SqlConnection connection) throws IOException {
        try (ClientResult tasks = connection.runInternal("SHOW TASK STATUS")) {
            return tasks.rows().next() != null;
        }
    }
}
