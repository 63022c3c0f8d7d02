package dev.penstock.cli.editing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Console;
import java.io.IOException;
import java.util.Objects;
import java.util.Optional;
import org.jline.reader.EndOfFileException;
import org.jline.reader.LineReader;
import org.jline.reader.LineReaderBuilder;
import org.jline.reader.UserInterruptException;
import org.jline.terminal.Terminal;
import org.jline.terminal.TerminalBuilder;

/** The terminal that the user types at. Opening it loads JLine, which a script never waits for. */
public final class Keyboard implements AutoCloseable {
    private final Terminal terminal;

    public Keyboard() throws IOException {
        this.terminal = TerminalBuilder.builder()
                .system(true)
                .encoding(UTF_8)
                // The same provider on every Java release.
                .ffm(false)
                // Asking the terminal about this would swallow what is typed ahead.
                .graphemeCluster(false)
                .dumb(true)
                .build();
    }

    public String readSecret(String prompt) throws IOException {
        if (terminal.getType().startsWith(Terminal.TYPE_DUMB)) {
            return readFromConsole(prompt);
        }
        try {
            return reader().build().readLine(literal(prompt), '\0');
        } catch (UserInterruptException | EndOfFileException e) {
            throw new IOException("Nothing was entered.", e);
        }
    }

    /** For a Ctrl-C that comes while no line is being edited. */
    public void onInterrupt(Runnable action) {
        terminal.handle(Terminal.Signal.INT, signal -> action.run());
    }

    /** Passes a Ctrl-C on, which JLine does not hear of by itself at a dumb terminal. */
    public void interrupt() {
        terminal.raise(Terminal.Signal.INT);
    }

    @Override
    public void close() throws IOException {
        terminal.close();
    }

    /** Its readers take ! and backslashes as they are typed. */
    LineReaderBuilder reader() {
        return LineReaderBuilder.builder()
                .terminal(terminal)
                .appName("penstock")
                .option(LineReader.Option.DISABLE_EVENT_EXPANSION, true);
    }

    /** At a dumb terminal, JLine cannot turn the echo off. */
    private static String readFromConsole(String prompt) throws IOException {
        Console console = Optional.ofNullable(System.console())
                .orElseThrow(
                        () -> new IOException("This terminal cannot hide a secret while the output is redirected."));
        return String.valueOf(Objects.requireNonNullElse(console.readPassword("%s", prompt), new char[0]));
    }

    /** In a prompt, JLine gives % a meaning. */
    static String literal(String prompt) {
        return prompt.replace("%", "%%");
    }
}
