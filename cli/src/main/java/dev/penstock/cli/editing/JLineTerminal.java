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

/** The JLine terminal that the user types at. It is opened only for interactive use, so scripts do not load JLine. */
public final class JLineTerminal implements AutoCloseable {
    private final Terminal terminal;

    public JLineTerminal() throws IOException {
        this.terminal = TerminalBuilder.builder()
                .system(true)
                .encoding(UTF_8)
                // Use the same native provider on every Java release.
                .ffm(false)
                // Probing the terminal for this would swallow type-ahead.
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

    /** Sets the handler for a Ctrl-C that comes while no line is being edited. */
    public void onInterrupt(Runnable action) {
        terminal.handle(Terminal.Signal.INT, signal -> action.run());
    }

    /** Forwards a Ctrl-C to JLine, which does not see it by itself at a dumb terminal. */
    public void interrupt() {
        terminal.raise(Terminal.Signal.INT);
    }

    @Override
    public void close() throws IOException {
        terminal.close();
    }

    /** A builder for line readers that take ! and backslashes literally. */
    LineReaderBuilder reader() {
        return LineReaderBuilder.builder()
                .terminal(terminal)
                .appName("penstock")
                .option(LineReader.Option.DISABLE_EVENT_EXPANSION, true);
    }

    /** Reads a secret through java.io.Console, since JLine cannot turn off echo at a dumb terminal. */
    private static String readFromConsole(String prompt) throws IOException {
        Console console = Optional.ofNullable(System.console())
                .orElseThrow(
                        () -> new IOException("This terminal cannot hide a secret while the output is redirected."));
        return String.valueOf(Objects.requireNonNullElse(console.readPassword("%s", prompt), new char[0]));
    }

    /** Escapes %, which is special in JLine's prompts. */
    static String literal(String prompt) {
        return prompt.replace("%", "%%");
    }
}
