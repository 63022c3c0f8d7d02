package dev.penstock.cli;

import dev.penstock.cli.connections.SqlConnection;
import dev.penstock.cli.editing.JLineTerminal;
import dev.penstock.cli.editing.LineEditor;
import dev.penstock.cli.scripts.ShellOption;
import dev.penstock.cli.text.Printable;
import dev.penstock.store.catalog.StoreException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Optional;

/** The interactive SQL shell's read-run loop. A failed statement or a lost connection does not end it. */
record Shell(SqlConnection connection, ShellSettings settings, Terminal terminal, JLineTerminal jline) {
    void run() throws IOException {
        String user = connection.user();
        ScriptRunner runner = new ScriptRunner(connection, settings, terminal);
        jline.onInterrupt(runner::interrupt);
        if (settings.isOn(ShellOption.FRIENDLY)) {
            terminal.printMessage(
                    Main.version() + ". End each statement with a semicolon. !help lists commands; Ctrl-D leaves.");
        }
        LineEditor editor = new LineEditor(jline, connection);
        try {
            editor.keepHistoryIn(terminal.userConfigFolder().resolve("history"));
        } catch (IOException e) {
            terminal.printMessage("Notice: This shell's history will not be saved. " + Main.describe(e));
        }
        while (!runner.hasExited() && !terminal.out().checkError()) {
            Optional<String> typed = editor.read(
                    Printable.text(user + "@" + connection.namespace().schemaName() + "> "));
            if (typed.isEmpty()) {
                return;
            }
            try {
                runner.run(typed.get());
            } catch (IOException | UncheckedIOException | StoreException e) {
                terminal.printMessage("Error: " + Main.describe(e));
            }
        }
    }
}
