package dev.penstock.cli;

import dev.penstock.cli.connections.SqlConnection;
import dev.penstock.cli.editing.Keyboard;
import dev.penstock.cli.editing.LineEditor;
import dev.penstock.cli.scripts.ShellOption;
import dev.penstock.cli.text.Printable;
import dev.penstock.store.catalog.StoreException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Optional;

/** Runs what is typed, until the user leaves. No failure of a statement, or of the connection, ends it. */
record Shell(SqlConnection connection, Settings settings, Terminal terminal, Keyboard keyboard) {
    void run() throws IOException {
        String user = connection.user();
        ScriptRunner runner = new ScriptRunner(connection, settings, terminal);
        keyboard.onInterrupt(runner::interrupt);
        if (settings.isOn(ShellOption.FRIENDLY)) {
            terminal.tell(
                    Main.version() + ". End each statement with a semicolon. !help lists commands; Ctrl-D leaves.");
        }
        LineEditor editor = new LineEditor(keyboard, connection);
        try {
            editor.keepHistoryIn(terminal.ownFolder().resolve("history"));
        } catch (IOException e) {
            terminal.tell("Notice: This shell's history will not be saved. " + Main.describe(e));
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
                terminal.tell("Error: " + Main.describe(e));
            }
        }
    }
}
