package dev.penstock.copy.json;

import dev.penstock.expressions.text.BadValueException;
import org.jspecify.annotations.Nullable;

/**
 * Iterates over the records of a {@link JsonChunk}. It handles what lies between records, such as an outer array, and
 * decides whether a syntax error rejects one line or the whole file.
 */
final class RecordReader {
    private enum State {
        BETWEEN_DOCUMENTS,
        ARRAY_OPENED,
        AFTER_COMMA,
        AFTER_ELEMENT,
        ENDED
    }

    final DocumentParser parser;

    // These describe the last record read.
    int start;
    int end;
    /** Whether the record's text differs from its compact form. */
    boolean needsMinifying;

    @Nullable
    BadValueException error;

    int errorAt;

    /** Where the last syntax error stopped the parser. It is -1 if there was none, or the record was only too long. */
    int syntaxErrorAt = -1;

    private final JsonLayout layout;
    private final JsonOptions options;
    private final JsonChunk chunk;
    private final byte[] bytes;
    private final TokenScanner tokens;
    private State state;
    private int position;
    private long spacingAtStart;

    RecordReader(JsonLayout layout, JsonChunk chunk) {
        this.layout = layout;
        this.options = layout.options();
        this.chunk = chunk;
        this.bytes = chunk.bytes();
        this.parser = new DocumentParser(bytes, layout.projection(), options);
        this.tokens = parser.tokens;
        this.state = chunk.startsInArray() ? State.AFTER_COMMA : State.BETWEEN_DOCUMENTS;
        this.position = chunk.from();
    }

    int position() {
        return position;
    }

    /** Reads the next record, valid or not, into the parser's slots from {@code firstSlot} on. False after the last. */
    boolean next(int firstSlot) {
        try {
            if (!findRecord()) {
                return false;
            }
            read(firstSlot);
        } catch (JsonSyntaxException malformed) {
            recover(malformed);
        }
        return true;
    }

    private boolean findRecord() {
        while (state != State.ENDED) {
            position = tokens.whitespace(position);
            start = position;
            spacingAtStart = tokens.spacing;
            byte next = bytes[position];
            if (position == chunk.end()) {
                finish();
            } else if (state == State.BETWEEN_DOCUMENTS) {
                if (next == '[' && layout.stripsArrays()) {
                    state = State.ARRAY_OPENED;
                } else if (next != ',') {
                    return true;
                }
                position++;
            } else if (next == ']' && state != State.AFTER_COMMA) {
                checkWhatFollows(++position, true);
                state = State.BETWEEN_DOCUMENTS;
            } else if (state != State.AFTER_ELEMENT) {
                return true;
            } else if (next == ',') {
                position++;
                state = State.AFTER_COMMA;
            } else {
                throw new JsonSyntaxException(JsonSyntaxException.Kind.COMMA_OR_BRACKET, position);
            }
        }
        return false;
    }

    private void finish() {
        if (state != (chunk.ending() == JsonChunk.Ending.IN_ARRAY ? State.AFTER_COMMA : State.BETWEEN_DOCUMENTS)
                || chunk.ending() == JsonChunk.Ending.OVERLONG) {
            throw new JsonSyntaxException(JsonSyntaxException.Kind.COMMA_OR_BRACKET, position);
        }
        state = State.ENDED;
    }

    private void read(int firstSlot) {
        tokens.rowError = null;
        end = parser.parse(start, firstSlot);
        if (end - start > options.maxRecordBytes()) {
            throw new JsonSyntaxException(JsonSyntaxException.Kind.TOO_LONG, start);
        }
        if (state != State.BETWEEN_DOCUMENTS) {
            state = State.AFTER_ELEMENT;
        } else if (bytes[end] != '\n') {
            checkWhatFollows(end, Brackets.opens(bytes[start]));
        }
        position = end;
        needsMinifying = tokens.spacing != spacingAtStart;
        if (!options.multiLine() && TokenScanner.lineFeeds(tokens.spacing - spacingAtStart) > 0) {
            tokens.noteRowError(JsonErrors.overSeveralLines(), LineFeeds.end(bytes, start, end));
        }
        if (bytes[start] != '{' && layout.projection().hasNames()) {
            tokens.noteRowError(JsonErrors.notAnObject(bytes, start, end), start);
        }
        error = tokens.rowError;
        errorAt = tokens.rowErrorAt;
    }

    /**
     * Checks that only objects and arrays share a line. Otherwise the numbers of a CSV line, or the intact start of a
     * corrupt document, would load as rows.
     */
    private void checkWhatFollows(int from, boolean afterBracket) {
        int at = from;
        while (bytes[at] != '\n' && (bytes[at] == ',' || TokenScanner.isWhitespace(bytes[at]))) {
            at++;
        }
        if (at < chunk.end() && bytes[at] != '\n' && !(afterBracket && Brackets.opens(bytes[at]))) {
            throw new JsonSyntaxException(JsonSyntaxException.Kind.END_OF_DOCUMENT, at);
        }
    }

    private void recover(JsonSyntaxException malformed) {
        int lineEnd = LineFeeds.end(bytes, start, chunk.end());
        boolean tooLong = malformed.kind == JsonSyntaxException.Kind.TOO_LONG
                || malformed.at - start > options.maxRecordBytes()
                || (chunk.ending() == JsonChunk.Ending.OVERLONG && malformed.at == chunk.end());
        syntaxErrorAt = tooLong ? -1 : malformed.at;
        boolean onlyThisLine = !tooLong && isConfinedToLine(lineEnd);
        JsonChunk seen = tooLong || onlyThisLine ? chunk : upToNextDocument(malformed.at);
        start = Math.min(start, seen.end());
        JsonErrors errors = new JsonErrors(seen, options, start, state != State.BETWEEN_DOCUMENTS, !onlyThisLine);
        if (tooLong) {
            errorAt = start;
            error = errors.tooLong();
        } else if (onlyThisLine && malformed.at >= TokenScanner.beforeWhitespace(bytes, start, lineEnd)) {
            errorAt = TokenScanner.beforeWhitespace(bytes, start, lineEnd);
            error = errors.lineEndsEarly(errorAt);
        } else {
            errorAt = Math.min(malformed.at, seen.end());
            error = errors.of(new JsonSyntaxException(malformed.kind, errorAt));
        }
        end = TokenScanner.beforeWhitespace(
                bytes, start, onlyThisLine ? lineEnd : LineFeeds.end(bytes, errorAt, chunk.end()));
        position = lineEnd;
        tokens.spacing = spacingAtStart;
        if (!onlyThisLine) {
            state = State.ENDED;
        } else if (malformed.at > lineEnd) {
            // The parser ran into later lines, which will be parsed again: forget their keys, or they would look
            // duplicate.
            parser.keys.forget();
            parser.replaced.clear(lineEnd, chunk.end());
        }
    }

    /** Ends the chunk before the next document, so that an error does not depend on where slices were split. */
    private JsonChunk upToNextDocument(int stoppedAt) {
        int next = TokenScanner.afterWhitespace(bytes, stoppedAt, chunk.end());
        int lineStart = LineFeeds.start(bytes, chunk.from(), next);
        boolean runsIntoNext = layout.lineByLine()
                && (lineStart > start || state == State.AFTER_ELEMENT)
                && TokenScanner.afterWhitespace(bytes, lineStart, next) == next
                && JsonBoundaryFinder.startsDocument(bytes, chunk.from(), lineStart, chunk.end());
        return runsIntoNext
                ? new JsonChunk(
                        bytes,
                        chunk.from(),
                        lineStart,
                        chunk.startsInArray(),
                        JsonChunk.Ending.BETWEEN_DOCUMENTS,
                        chunk.charactersBefore())
                : chunk;
    }

    /** Whether skipping the rest of the line loses only this record, and leaves no part of it to be read as another. */
    private boolean isConfinedToLine(int lineEnd) {
        if (!layout.lineByLine() || state != State.BETWEEN_DOCUMENTS) {
            return false;
        }
        if (lineEnd == chunk.end() && chunk.ending() != JsonChunk.Ending.END_OF_FILE) {
            return false;
        }
        for (int at = start; at < lineEnd; at++) {
            if (bytes[at] == '}' && bytes[TokenScanner.afterWhitespace(bytes, at + 1, lineEnd)] == '{') {
                return false;
            }
        }
        if (bytes[start] == '{') {
            int after = Brackets.afterContainer(bytes, start, lineEnd);
            if (after < lineEnd
                    && bytes[after] == ','
                    && bytes[TokenScanner.afterWhitespace(bytes, after + 1, lineEnd)] == '{') {
                return false;
            }
        }
        int nextLine = TokenScanner.afterWhitespace(bytes, lineEnd, chunk.end());
        return bytes[nextLine] != '"' && bytes[nextLine] != ',' && !Brackets.closes(bytes[nextLine]);
    }
}
