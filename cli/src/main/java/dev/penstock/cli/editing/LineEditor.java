package dev.penstock.cli.editing;

import dev.penstock.cli.connections.SqlConnection;
import dev.penstock.cli.scripts.ScriptSplitter;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jline.reader.EOFError;
import org.jline.reader.EndOfFileException;
import org.jline.reader.LineReader;
import org.jline.reader.ParsedLine;
import org.jline.reader.Parser;
import org.jline.reader.UserInterruptException;
import org.jspecify.annotations.Nullable;

/** Reads statements at the prompt. A multi-line statement is edited and recalled as a whole. */
public final class LineEditor {
    /** The shell commands that are also accepted without their leading {@code !}. */
    private static final Pattern BARE_COMMAND = Pattern.compile("(?i)\\s*(exit|quit|help)[\\s;]*");

    private final JLineTerminal jline;
    private final CatalogNames names;
    private final LineReader reader;
    private @Nullable HistoryFile history;

    public LineEditor(JLineTerminal jline, SqlConnection connection) {
        this.jline = jline;
        this.names = new CatalogNames(connection);
        this.reader = jline.reader()
                .parser(LineEditor::parse)
                .completer(new SqlCompleter(names))
                .completionMatcher(new PassThroughMatcher())
                .option(LineReader.Option.CASE_INSENSITIVE, true)
                .option(LineReader.Option.CASE_INSENSITIVE_SEARCH, true)
                .option(LineReader.Option.INSERT_TAB, true)
                .variable(LineReader.HISTORY_SIZE, HistoryFile.MAX_ENTRIES)
                .variable(LineReader.SECONDARY_PROMPT_PATTERN, "%P > ")
                .build();
    }

    public void keepHistoryIn(Path file) throws IOException {
        history = new HistoryFile(file, jline);
        history.copyTo(reader.getHistory());
    }

    /** Reads a statement, or returns empty at Ctrl-D. Ctrl-C discards the input and prompts again. */
    public Optional<String> read(String prompt) {
        names.forget();
        while (true) {
            try {
                String typed = reader.readLine(JLineTerminal.literal(prompt));
                if (history != null) {
                    history.add(typed);
                }
                return Optional.of(BARE_COMMAND.matcher(typed).matches() ? "!" + typed.strip() : typed);
            } catch (UserInterruptException dropped) {
                // Prompt again.
            } catch (EndOfFileException e) {
                return Optional.empty();
            }
        }
    }

    private static ParsedLine parse(String typed, int cursor, Parser.ParseContext context) {
        if (context == Parser.ParseContext.ACCEPT_LINE
                && !BARE_COMMAND.matcher(typed).matches()
                && !ScriptSplitter.isComplete(typed)) {
            throw new EOFError(-1, -1, "The statement goes on.");
        }
        return TypedWord.at(typed, cursor);
    }
}
