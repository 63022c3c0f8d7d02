package dev.penstock.service.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.penstock.service.statements.session.Result;
import dev.penstock.service.transfers.ClientPaths;
import dev.penstock.service.transfers.Transfers;
import dev.penstock.sql.parser.SqlParser;
import dev.penstock.sql.parser.StatementSource;
import dev.penstock.sql.tree.Position;
import dev.penstock.sql.tree.SqlException;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Path;

/** Runs the statements of a script in turn, and prints what they give. */
record ScriptRunner(SqlConnection connection, OutputFormat format, Terminal terminal) {
    /** False if a statement failed, in which case those after it were not run. */
    boolean run(String script) throws IOException {
        StatementSource current = new StatementSource(script, new Position(1, 1));
        try {
            for (StatementSource statement : SqlParser.split(script)) {
                current = statement;
                try (Result result = execute(statement.text())) {
                    format.print(result.rows(), terminal);
                    result.notices().forEach(notice -> terminal.tell("Notice: " + notice));
                }
                if (terminal.out().checkError()) {
                    throw new IOException("The result could not be written in full, so no further statement was run.");
                }
            }
            return true;
        } catch (SqlException e) {
            Position place = e.position() == null ? current.start() : current.inScript(e.position());
            terminal.tell("Error " + e.code() + " (" + e.sqlState() + ") at line " + place.line() + ", column "
                    + place.column() + ": " + e.getMessage());
            return false;
        }
    }

    /** Runs what is typed each time that a line ends in a semicolon, until the end of input. */
    boolean prompt() throws IOException {
        BufferedReader input = new BufferedReader(new InputStreamReader(terminal.in(), UTF_8));
        terminal.tell("End each statement with a semicolon. Ctrl-D leaves.");
        StringBuilder typed = new StringBuilder();
        while (true) {
            terminal.out().print(typed.isEmpty() ? "penstock> " : "     ...> ");
            terminal.out().flush();
            String line = input.readLine();
            if (line == null) {
                terminal.out().println();
                return run(typed.toString());
            }
            typed.append(line).append(typed.isEmpty() && line.isEmpty() ? "" : "\n");
            if (line.stripTrailing().endsWith(";")) {
                run(typed.toString());
                typed.setLength(0);
            }
        }
    }

    private Result execute(String statement) throws IOException {
        if (!Transfers.isTransfer(statement)) {
            return connection.run(statement);
        }
        Path home = Path.of(terminal.environment().getOrDefault("HOME", System.getProperty("user.home")));
        return new Transfers(connection.files(), new ClientPaths(Path.of("").toAbsolutePath(), home))
                .run(statement, connection.namespace());
    }
}
