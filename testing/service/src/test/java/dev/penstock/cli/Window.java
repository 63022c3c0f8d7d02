package dev.penstock.cli;

import static dev.penstock.service.fixture.Penstock.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.FilterWriter;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.nio.channels.Channels;
import java.nio.channels.Pipe;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import org.jline.terminal.Size;
import org.jline.terminal.Terminal.Signal;
import org.jline.terminal.TerminalBuilder;
import org.jline.terminal.impl.ExternalTerminal;

/** {@code penstock sql} at one of JLine's terminals, which edits and raises signals as a pty does. */
final class Window implements AutoCloseable {
    static final String CTRL_C = "\003";
    static final String CTRL_D = "\004";
    static final String UP = "\033OA";

    /** JLine turns bracketed paste on when it starts to read a line. */
    private static final String READING = "\033[?2004h";

    private final ByteArrayOutputStream screen = new ByteArrayOutputStream();
    private final Pipe keys = Pipe.open();
    private final ExternalTerminal terminal;
    private final CompletableFuture<Integer> status;
    private volatile String interruptAt;
    private int seen;

    Window(Map<String, String> environment, String... arguments) throws IOException {
        terminal = new ExternalTerminal("test", "xterm", Channels.newInputStream(keys.source()), screen, UTF_8);
        terminal.setSize(Size.of(200, 50));
        useInsteadOfTheSystems(terminal);
        PrintWriter out = new PrintWriter(
                new FilterWriter(terminal.writer()) {
                    @Override
                    public void write(String text, int offset, int length) throws IOException {
                        super.write(text, offset, length);
                        if (interruptAt != null && text.contains(interruptAt)) {
                            interruptAt = null;
                            terminal.raise(Signal.INT);
                        }
                    }
                },
                true);
        Terminal process = new Terminal(InputStream.nullInputStream(), out, out, environment, true);
        status = CompletableFuture.supplyAsync(() -> Main.run(process, arguments), task -> new Thread(task).start());
        awaitPrompt();
    }

    /** Types a line, and gives all that is shown up to the next prompt. */
    String enter(String line) throws IOException {
        type(line + "\r");
        return awaitPrompt();
    }

    void type(String text) throws IOException {
        keys.sink().write(UTF_8.encode(text));
    }

    /** Presses Ctrl-C at the very moment at which a result shows this text. */
    void interruptAt(String text) {
        interruptAt = text;
    }

    void await(String pattern) {
        eventually(() -> assertThat(plain(unseen())).containsPattern(pattern));
    }

    String awaitPrompt() {
        eventually(() -> assertThat(unseen()).containsPattern("(?s)" + Pattern.quote(READING) + ".*[>:]"));
        String shown = unseen();
        seen += shown.length();
        return plain(shown);
    }

    int awaitExit() {
        return status.orTimeout(45, TimeUnit.SECONDS).join();
    }

    @Override
    public void close() throws IOException {
        keys.sink().close();
        try {
            awaitExit();
        } finally {
            useInsteadOfTheSystems(null);
            keys.source().close();
        }
    }

    private String unseen() {
        return screen.toString(UTF_8).substring(seen);
    }

    private static String plain(String shown) {
        return shown.replaceAll("\033(\\[[0-9;?]*[A-Za-z]|[=>])|\r", "");
    }

    /** JLine has no other way to do so. */
    @SuppressWarnings("deprecation")
    private static void useInsteadOfTheSystems(ExternalTerminal terminal) {
        TerminalBuilder.setTerminalOverride(terminal);
    }
}
