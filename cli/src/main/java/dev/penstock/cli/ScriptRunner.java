package dev.penstock.cli;

import dev.penstock.cli.connections.SqlConnection;
import dev.penstock.cli.scripts.ScriptSplitter;
import dev.penstock.cli.scripts.ScriptText;
import dev.penstock.cli.scripts.ShellCommand;
import dev.penstock.cli.scripts.ShellOption;
import dev.penstock.query.rows.Rows;
import dev.penstock.service.api.wire.ClientResult;
import dev.penstock.service.runtime.HumanText;
import dev.penstock.service.statements.session.ResultTable;
import dev.penstock.service.statements.transfers.ClientPaths;
import dev.penstock.service.statements.transfers.Transfers;
import dev.penstock.sql.parser.StatementSource;
import dev.penstock.sql.tree.Position;
import dev.penstock.sql.tree.SqlException;
import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Runs a script's SQL statements and {@code !} commands in order, and prints their results. */
final class ScriptRunner {
    private static final int MAX_SOURCE_DEPTH = 20;

    private final SqlConnection connection;
    private final ShellSettings settings;
    private final Terminal terminal;
    private final StatementWaiter waiter;
    private boolean failed;
    private boolean stopsAtFailure;
    private boolean exited;
    private int depth;

    ScriptRunner(SqlConnection connection, ShellSettings settings, Terminal terminal) {
        this.connection = connection;
        this.settings = settings;
        this.terminal = terminal;
        this.waiter = new StatementWaiter(terminal);
    }

    /** Runs a script non-interactively, handling SIGINT, and returns the exit status. */
    int runToExitStatus(String script) throws IOException {
        try (Signals.Registration ignored = Signals.handle("INT", this::interrupt)) {
            run(script);
        }
        if (connection.inTransaction()) {
            failed = true;
            terminal.printMessage(
                    "Error: The script ended inside a transaction, which is rolled back. End it with COMMIT.");
        }
        return waiter.isInterrupted() ? StatementWaiter.INTERRUPTED_STATUS : failed ? 1 : 0;
    }

    void run(String script) throws IOException {
        failed = false;
        stopsAtFailure = false;
        waiter.resetInterrupts();
        run(script, "");
    }

    /** Handles a Ctrl-C. May be called on any thread. */
    void interrupt() {
        waiter.interrupt();
    }

    boolean hasExited() {
        return exited;
    }

    private void run(String script, String ofFile) throws IOException {
        List<StatementSource> steps;
        try {
            steps = ScriptSplitter.split(script);
        } catch (SqlException e) {
            report(e, new StatementSource(script, new Position(1, 1)), ofFile);
            return;
        }
        for (StatementSource step : steps) {
            if (exited || stopsAtFailure) {
                return;
            }
            if (waiter.isInterrupted()) {
                terminal.printMessage(
                        "Notice: Nothing was run from line " + step.start().line() + ofFile + " on.");
                return;
            }
            try {
                if (ScriptSplitter.isCommand(step.text())) {
                    runCommand(ShellCommand.parse(step.text()));
                } else {
                    execute(settings.substituteInSql(step.text()));
                }
            } catch (SqlException e) {
                report(e, step, ofFile);
            }
            if (terminal.out().checkError()) {
                throw new IOException("The result could not be written in full, so no further statement was run.");
            }
        }
    }

    private void report(SqlException error, StatementSource step, String ofFile) {
        failed = true;
        stopsAtFailure = waiter.isInterrupted() || settings.isOn(ShellOption.EXIT_ON_ERROR);
        Position position = error.position() == null ? step.start() : step.inScript(error.position());
        terminal.printMessage("Error " + error.code() + " (" + error.sqlState() + ") at line " + position.line()
                + ", column " + position.column() + ofFile + ": " + error.getMessage());
    }

    private void execute(String statement) throws IOException {
        long start = System.nanoTime();
        try (ClientResult result = waiter.await(control -> Transfers.isTransfer(statement)
                ? ClientResult.of(new Transfers(
                                connection.files(), new ClientPaths(Path.of("").toAbsolutePath(), terminal.home()))
                        .run(statement, connection.namespace(), control))
                : connection.run(statement, control))) {
            CountedRows rows = new CountedRows(result.rows(), waiter);
            print(rows);
            result.notices().forEach(notice -> terminal.printMessage("Notice: " + notice));
            if (waiter.isInterrupted()) {
                terminal.printMessage("Notice: The statement had finished before it could be canceled.");
            }
            if (settings.isOn(ShellOption.TIMING)) {
                terminal.printMessage(String.format(
                        Locale.ROOT,
                        "%s produced in %.3f s.",
                        HumanText.count(rows.count(), "row"),
                        (System.nanoTime() - start) / 1e9));
            }
        } finally {
            waiter.release();
        }
    }

    private void runCommand(ShellCommand.Call call) throws IOException {
        String argument = settings.substitute(call.argument());
        switch (call.command()) {
            case DEFINE -> settings.variables.define(argument.replaceFirst("=\\s+", "="));
            case EXIT -> exited = true;
            case PRINT -> terminal.print(argument);
            case SET -> settings.set(argument);
            case SOURCE -> source(argument.replaceFirst("^(['\"])(.*)\\1$", "$2"));
            case HELP ->
                print(new ResultTable<ShellCommand>()
                        .text("command", ShellCommand::usage)
                        .text("aliases", ShellCommand::aliases)
                        .text("description", ShellCommand::description)
                        .of(List.of(ShellCommand.values()))
                        .rows());
            case OPTIONS ->
                print(new ResultTable<ShellOption>()
                        .text("name", ShellOption::word)
                        .text("value", settings::get)
                        .text("description", ShellOption::description)
                        .of(List.of(ShellOption.values()))
                        .rows());
            case VARIABLES ->
                print(new ResultTable<Map.Entry<String, String>>()
                        .text("name", Map.Entry::getKey)
                        .text("value", Map.Entry::getValue)
                        .of(List.copyOf(settings.variables.all().entrySet()))
                        .rows());
        }
    }

    private void source(String name) throws IOException {
        if (depth == MAX_SOURCE_DEPTH) {
            throw SqlException.invalid(
                    "!source goes " + MAX_SOURCE_DEPTH + " files deep at most. Does one run itself?");
        }
        String script;
        try {
            script = ScriptText.of(name.startsWith("~/") ? terminal.home().resolve(name.substring(2)) : Path.of(name));
        } catch (IOException | InvalidPathException e) {
            throw SqlException.invalid(String.valueOf(e.getMessage()));
        }
        depth++;
        try {
            run(script, " of " + name);
        } finally {
            depth--;
        }
    }

    private void print(Rows rows) throws IOException {
        settings.format().print(rows, settings.isOn(ShellOption.HEADER), terminal);
    }
}
