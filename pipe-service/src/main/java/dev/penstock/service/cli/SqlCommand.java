package dev.penstock.service.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "sql",
        description = "Runs statements from -q, -f or standard input, and stops at the first error.",
        sortOptions = false)
final class SqlCommand implements Callable<Integer> {
    static final class Script {
        @Option(
                names = {"-q", "--query"},
                paramLabel = "SQL",
                description = "Statements to run.")
        @Nullable
        String text;

        @Option(
                names = {"-f", "--file"},
                paramLabel = "FILE",
                description = "A file of statements to run.")
        @Nullable
        Path file;
    }

    private final Terminal terminal;

    @ArgGroup
    Script script = new Script();

    @ArgGroup
    SqlTarget target = new SqlTarget();

    @Option(names = "--format", paramLabel = "FORMAT", description = OutputFormat.CHOICES)
    OutputFormat format = OutputFormat.TABLE;

    SqlCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws IOException {
        boolean prompting = script.text == null && script.file == null && terminal.interactive();
        String text = prompting ? "" : readScript();
        try (SqlConnection connection = target.connect(terminal.environment())) {
            ScriptRunner runner = new ScriptRunner(connection, format, terminal);
            return (prompting ? runner.prompt() : runner.run(text)) ? 0 : 1;
        }
    }

    private String readScript() throws IOException {
        if (script.text != null) {
            return script.text;
        }
        try {
            return script.file != null
                    ? Files.readString(script.file)
                    : UTF_8.newDecoder()
                            .decode(ByteBuffer.wrap(terminal.in().readAllBytes()))
                            .toString();
        } catch (NoSuchFileException e) {
            throw new IOException("There is no file " + script.file + ".", e);
        } catch (CharacterCodingException e) {
            throw new IOException("The script is not UTF-8. Save it in that encoding.", e);
        }
    }
}
