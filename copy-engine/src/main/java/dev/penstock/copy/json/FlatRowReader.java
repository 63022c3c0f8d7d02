package dev.penstock.copy.json;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.penstock.copy.format.Records.SourcePosition;
import dev.penstock.copy.input.SliceBuffer;
import dev.penstock.copy.json.JsonFormat.OuterArray;
import dev.penstock.copy.json.JsonSyntaxException.Kind;
import dev.penstock.expressions.text.BadValueException;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.commons.io.function.IOSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Finds the rows of a flattened JSON file in order. A document that is small enough to hold is walked once for its
 * wrapper, and again for its rows. A larger one is streamed; if the load wants fields of its wrapper, which may come
 * after the rows, a second reading of the file runs ahead for them.
 */
final class FlatRowReader implements Closeable {
    private static final int MAX_HELD_DOCUMENT_BYTES = 2 << 20;
    private static final int MAX_QUOTED_BYTES = 2 << 10;

    final StreamWindow window;

    /** Where in the window the text of the last row starts. It is there until the next call. */
    int textAt;

    private final FlatLayout layout;
    private final IOSupplier<InputStream> reopen;
    private final OuterArray outerArray;
    private final int maxRecordBytes;
    private final int maxHeldBytes;
    private final List<String> notes = new CopyOnWriteArrayList<>();

    private @Nullable StreamWindow ahead;
    private @Nullable DocumentWalk walk;
    private FlatRow.Document document = new FlatRow.Document(0, null, false, false);
    private boolean started;
    private boolean ended;
    private boolean stripsArrays;
    private boolean lineByLine;
    private boolean inArray;
    private boolean documentHasRows;
    private boolean fileHasElements;

    /** The end of the last document. */
    private long at;

    FlatRowReader(FlatLayout layout, InputStream content, IOSupplier<InputStream> reopen, OuterArray outerArray) {
        this.layout = layout;
        this.reopen = reopen;
        this.outerArray = outerArray;
        this.maxRecordBytes = layout.options.maxRecordBytes();
        this.maxHeldBytes =
                layout.needsWholeDocument ? maxRecordBytes : Math.min(maxRecordBytes, MAX_HELD_DOCUMENT_BYTES);
        this.window = new StreamWindow(content, JsonLayout.SAMPLE_BYTES);
    }

    List<String> notes() {
        return notes;
    }

    /** The next row, or null after the last, and after one that fails the file. */
    @Nullable
    FlatRow next() throws IOException {
        if (!started) {
            inferLayout();
        }
        try {
            FlatRow row = null;
            while (row == null && !ended) {
                row = walk == null ? startDocument() : continueDocument(walk);
            }
            return row;
        } catch (JsonSyntaxException malformed) {
            return failFile(window, malformed);
        }
    }

    @Override
    public void close() throws IOException {
        try (window;
                StreamWindow second = ahead) {
            ahead = null;
        }
    }

    private void inferLayout() throws IOException {
        started = true;
        window.fillToLimit();
        JsonChunk sample = window.chunk(0);
        JsonLayout.Start start = JsonLayout.Start.of(
                sample.bytes(), 0, Math.min(sample.end(), JsonLayout.SAMPLE_BYTES), outerArray, notes);
        stripsArrays = start.stripsArrays();
        lineByLine = start.lineByLine();
        window.limit(maxRecordBytes);
    }

    /** Returns a row only if the document is malformed. */
    private @Nullable FlatRow startDocument() throws IOException {
        long lineBefore = window.release(at).line();
        long start = findDocument();
        if (window.isEnd(start)) {
            ended = true;
            if (!fileHasElements && document.number() > 0 && !layout.flattening.outer()) {
                notes.add("No document has anything to flatten at " + layout.flattening.input() + ".");
            }
            return null;
        }
        long number = document.number() + 1;

        SourcePosition position = window.release(start);
        boolean startsLine = lineByLine && !inArray && (number == 1 || position.line() > lineBefore);
        document = new FlatRow.Document(number, null, false, true);
        documentHasRows = false;
        try {
            hold(start, startsLine);
        } catch (JsonSyntaxException unheld) {
            FlatRow malformed = findSyntaxError(start, startsLine, unheld);
            if (malformed != null) {
                return malformed;
            }
            if (layout.wrapper.isWanted()) {
                StreamWindow second = ahead != null ? ahead : new StreamWindow(reopen.get(), maxRecordBytes);
                ahead = second;
                second.skipTo(start, position);
                try {
                    document = new FlatRow.Document(
                            number,
                            new DocumentWalk(second, layout.flattening, start, true).skipToEnd(false),
                            false,
                            true);
                } catch (JsonSyntaxException later) {
                    return failFile(second, later);
                }
            }
        } finally {
            window.limit(maxRecordBytes);
            window.unclosedValue = -1;
        }
        walk = new DocumentWalk(window, layout.flattening, start, true);
        return null;
    }

    /** Passes what lies between documents: white space, commas, and the brackets of an outer array. */
    private long findDocument() throws IOException {
        boolean afterElement = inArray;
        boolean afterComma = false;
        for (long next = window.afterWhitespace(at); ; next = window.afterWhitespace(next + 1)) {
            byte found = window.byteAt(next);
            if (inArray && found == ']' && !afterComma) {
                inArray = false;
                afterElement = false;
            } else if (afterElement || (inArray && window.isEnd(next))) {
                if (found != ',') {
                    throw window.expected(Kind.COMMA_OR_BRACKET, next);
                }
                afterElement = false;
                afterComma = true;
            } else if (!inArray && stripsArrays && found == '[') {
                inArray = true;
            } else if (inArray || found != ',') {
                return next;
            }
        }
    }

    /** Reads the wrapper of a document that the window can hold, and otherwise throws. */
    private void hold(long start, boolean startsLine) throws IOException {
        window.limit(maxHeldBytes);
        long lineEnd = startsLine ? window.endOfLine(start) : -1;
        if (startsLine && nextLineStartsDocument(start, lineEnd)) {
            // A line that is cut short must not send the walk through all those after it.
            window.limit((int) (lineEnd - start));
        }
        DocumentWalk first = new DocumentWalk(window, layout.flattening, start, false);
        Wrapper wrapper = first.skipToEnd(layout.needsWholeDocument);
        window.limit(Integer.MAX_VALUE);
        long following = afterDocument(first.at, Brackets.opens(wrapper.text()[0]));
        document = new FlatRow.Document(document.number(), wrapper, following == lineEnd, false);
        at = first.at;
    }

    private boolean nextLineStartsDocument(long start, long lineEnd) throws IOException {
        return !window.isEnd(window.afterWhitespace(lineEnd))
                && JsonBoundaryFinder.startsDocument(
                        window.bytes,
                        window.index(start),
                        window.index(lineEnd + 1),
                        window.chunk(start).end());
    }

    /** Checks, as {@link RecordReader} does, that only objects and arrays share a line. Returns where the next thing is. */
    private long afterDocument(long end, boolean afterBracket) throws IOException {
        long next = end;
        byte found = window.byteAt(next);
        while (!inArray
                && found != '\n'
                && next - end < maxRecordBytes
                && (found == ',' || TokenScanner.isWhitespace(found))) {
            found = window.byteAt(++next);
        }
        if (!inArray && found != '\n' && !window.isEnd(next) && !(afterBracket && Brackets.opens(found))) {
            throw window.expected(Kind.END_OF_DOCUMENT, next);
        }
        return next;
    }

    /** Lets the ordinary reader say what is wrong with a document that could not be held. Null if it is only large. */
    private @Nullable FlatRow findSyntaxError(long start, boolean startsLine, JsonSyntaxException unheld)
            throws IOException {
        window.limit(maxHeldBytes);
        window.fillToLimit();
        JsonChunk held = window.chunk(start);
        int judged = (int) Math.min(held.end(), (long) held.from() + maxHeldBytes);
        boolean mayBeBadLine = startsLine && LineFeeds.end(held.bytes(), held.from(), judged) < judged;
        if (unheld.kind == Kind.TOO_LONG && !mayBeBadLine && !layout.needsWholeDocument) {
            return null;
        }
        RecordReader reader = new RecordReader(layout.checking(startsLine), held);
        reader.parser.slots = new long[1];
        reader.next(0);
        BadValueException error = reader.error;
        // An error at the very end of what is held may be no more than a token that the window cuts in two.
        boolean onlyLarge = reader.syntaxErrorAt < 0
                || (held.ending() == JsonChunk.Ending.OVERLONG
                        && reader.syntaxErrorAt > held.end() - SliceBuffer.PADDING);
        if (onlyLarge && !layout.needsWholeDocument) {
            return null;
        }
        if (onlyLarge) {
            return malformed(
                    window, start, start, 0, JsonErrors.tooLongToKeepWhole(layout.flattening.input(), maxRecordBytes));
        }
        at = window.offset(reader.position());
        return malformed(
                window, start, window.offset(reader.errorAt), reader.end - reader.start, requireNonNull(error));
    }

    /** Returns null for a member that gives no row, and at the end of a document that needs no more. */
    private @Nullable FlatRow continueDocument(DocumentWalk members) throws IOException {
        if (members.next()) {
            boolean isKeyed = members.valueStart > members.memberStart;
            if (isKeyed
                    && layout.options.stripNulls()
                    && members.at - members.valueStart == "null".length()
                    && new String(window.copy(members.valueStart, members.at), UTF_8).equals("null")) {
                return null;
            }
            documentHasRows = true;
            fileHasElements = true;
            SourcePosition position = window.release(members.memberStart);
            textAt = window.index(members.memberStart);
            return new FlatRow(
                    FlatRow.Kind.ELEMENT,
                    document,
                    members.index,
                    (int) (members.at - members.memberStart),
                    (int) (members.valueStart - members.memberStart),
                    position,
                    null);
        }
        walk = null;
        boolean isChecked = documentHasRows && document.wrapper() != null;
        if (document.isLarge()) {
            document = new FlatRow.Document(document.number(), members.finish(false), false, true);
            at = members.at;
            window.release(at);
            afterDocument(at, true);
        }
        FlatRow.Kind kind = !documentHasRows && layout.flattening.outer() ? FlatRow.Kind.EMPTY : FlatRow.Kind.CHECK;
        return isChecked
                ? null
                : new FlatRow(
                        kind,
                        document,
                        0,
                        0,
                        0,
                        requireNonNull(document.wrapper()).start(),
                        null);
    }

    /** Reports an error in what is streamed. A value that never ends is parsed, to find where it really goes wrong. */
    private FlatRow failFile(StreamWindow in, JsonSyntaxException found) {
        long start = in.unclosedValue >= 0 ? in.unclosedValue : in.firstHeld();
        JsonChunk held = in.chunk(start);
        JsonSyntaxException cause = found;
        if (in.unclosedValue >= 0) {
            DocumentParser parser =
                    new DocumentParser(held.bytes(), layout.checking(false).projection(), layout.options);
            parser.slots = new long[1];
            try {
                parser.parse(held.from(), 0);
            } catch (JsonSyntaxException inside) {
                cause = found.kind != Kind.TOO_LONG || inside.at < found.at - SliceBuffer.PADDING ? inside : found;
            }
        }
        if (cause.kind == Kind.TOO_LONG) {
            return malformed(
                    in, start, start, 0, JsonErrors.tooLongToFlatten(layout.flattening.input(), maxRecordBytes));
        }
        BadValueException error = new JsonErrors(held, layout.options, held.from(), true, true).of(cause);
        return malformed(in, start, in.offset(cause.at), in == window ? cause.at - held.from() : 0, error);
    }

    private FlatRow malformed(StreamWindow in, long start, long errorAt, int length, BadValueException error) {
        ended = error.failsFile();
        textAt = in == window ? window.index(start) : 0;
        return new FlatRow(
                FlatRow.Kind.MALFORMED,
                new FlatRow.Document(document.number(), null, false, false),
                0,
                Math.max(0, Math.min(length, MAX_QUOTED_BYTES)),
                0,
                in.positionOf(errorAt),
                error);
    }
}
