package dev.penstock.cli.editing;

import dev.penstock.cli.connections.SqlConnection;
import dev.penstock.cli.scripts.Scripts;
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

/** Reads statements, which are edited and recalled as a whole however many lines they have. */
public final class LineEditor {
    /** What people type who do not yet know of the !. */
    private static final Pattern BARE_COMMAND = Pattern.compile("(?i)\\s*(exit|quit|help)[\\s;]*");

    private final Keyboard keyboard;
    private final Names names;
    private final LineReader reader;
    private @Nullable HistoryFile history;

    public LineEditor(Keyboard keyboard, SqlConnection connection) {
        this.keyboard = keyboard;
        this.names = new Names(connection);
        this.reader = keyboard.reader()
                .parser(LineEditor::parse)
                .completer(new Completion(names))
                .completionMatcher(new EveryOffer())
                .option(LineReader.Option.CASE_INSENSITIVE, true)
                .option(LineReader.Option.CASE_INSENSITIVE_SEARCH, true)
                .option(LineReader.Option.INSERT_TAB, true)
                .variable(LineReader.HISTORY_SIZE, HistoryFile.MAX_ENTRIES)
                .variable(LineReader.SECONDARY_PROMPT_PATTERN, "%P > ")
                .build();
    }

    public void keepHistoryIn(Path file) throws IOException {
        history = new HistoryFile(file, keyboard);
        history.copyTo(reader.getHistory());
    }

    /** Empty once the user has left. Ctrl-C drops what has been typed, and starts again. */
    public Optional<String> read(String prompt) {
        names.forget();
        while (true) {
            try {
                String typed = reader.readLine(Keyboard.literal(prompt));
                if (history != null) {
                    history.add(typed);
                }
                return Optional.of(BARE_COMMAND.matcher(typed).matches() ? "!" + typed.strip() : typed);
            } catch (UserInterruptException dropped) {
                // The prompt comes again.
            } catch (EndOfFileException e) {
                return Optional.empty();
            }
        }
    }

    private static ParsedLine parse(String typed, int cursor, Parser.ParseContext context) {
        if (context == Parser.ParseContext.ACCEPT_LINE
                && !BARE_COMMAND.matcher(typed).matches()
                && !Scripts.isComplete(typed)) {
            throw new EOFError(-1, -1, "The statement goes on.");
        }
        return TypedWord.at(typed, cursor);
    }
}
