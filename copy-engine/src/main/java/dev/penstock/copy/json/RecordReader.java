package dev.penstock.copy.json;

import dev.penstock.expressions.text.BadValue;
import org.jspecify.annotations.Nullable;

/** Steps through the records of a span: what may stand between them, and how far a fault reaches. */
final class RecordReader {
    private enum State {
        BETWEEN_DOCUMENTS,
        ARRAY_OPENED,
        AFTER_COMMA,
        AFTER_ELEMENT,
        ENDED
    }

    final DocumentParser parser;

    // The last record.
    int start;
    int end;
    /** Whether it differs from its compact JSON. */
    boolean loose;

    @Nullable
    BadValue fault;

    int faultAt;

    private final JsonLayout layout;
    private final JsonOptions options;
    private final Span span;
    private final byte[] bytes;
    private final Tokens tokens;
    private State state;
    private int position;
    private long spacingAtStart;

    RecordReader(JsonLayout layout, Span span) {
        this.layout = layout;
        this.options = layout.options();
        this.span = span;
        this.bytes = span.bytes();
        this.parser = new DocumentParser(bytes, layout.selection(), options);
        this.tokens = parser.tokens;
        this.state = span.startsInArray() ? State.AFTER_COMMA : State.BETWEEN_DOCUMENTS;
        this.position = span.from();
    }

    int position() {
        return position;
    }

    /** Reads a record, good or not, into the parser's slots from this one on; false after the last. */
    boolean next(int firstSlot) {
        try {
            if (!findRecord()) {
                return false;
            }
            read(firstSlot);
        } catch (Malformed malformed) {
            recover(malformed);
        }
        return true;
    }

    private boolean findRecord() {
        while (state != State.ENDED) {
            position = tokens.blanks(position);
            start = position;
            spacingAtStart = tokens.spacing;
            byte next = bytes[position];
            if (position == span.end()) {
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
                throw new Malformed(Malformed.Kind.COMMA_OR_BRACKET, position);
            }
        }
        return false;
    }

    private void finish() {
        if (state != (span.ending() == Span.Ending.IN_ARRAY ? State.AFTER_COMMA : State.BETWEEN_DOCUMENTS)
                || span.ending() == Span.Ending.OVERLONG) {
            throw new Malformed(Malformed.Kind.COMMA_OR_BRACKET, position);
        }
        state = State.ENDED;
    }

    private void read(int firstSlot) {
        tokens.flaw = null;
        end = parser.parse(start, firstSlot);
        if (end - start > options.maxRecordBytes()) {
            throw new Malformed(Malformed.Kind.TOO_LONG, start);
        }
        if (state != State.BETWEEN_DOCUMENTS) {
            state = State.AFTER_ELEMENT;
        } else if (bytes[end] != '\n') {
            checkWhatFollows(end, Brackets.opens(bytes[start]));
        }
        position = end;
        loose = tokens.spacing != spacingAtStart;
        if (!options.multiLine() && Tokens.lineFeeds(tokens.spacing - spacingAtStart) > 0) {
            tokens.noteFlaw(JsonFaults.overSeveralLines(), Lines.end(bytes, start, end));
        }
        if (bytes[start] != '{' && layout.selection().hasNames()) {
            tokens.noteFlaw(JsonFaults.notAnObject(bytes, start, end), start);
        }
        fault = tokens.flaw;
        faultAt = tokens.flawAt;
    }

    /**
     * Only an object or an array may share its line with the next. Otherwise the numbers of a CSV line, or the intact
     * start of a damaged document, would load as rows.
     */
    private void checkWhatFollows(int from, boolean afterBracket) {
        int at = from;
        while (bytes[at] != '\n' && (bytes[at] == ',' || Tokens.isBlank(bytes[at]))) {
            at++;
        }
        if (at < span.end() && bytes[at] != '\n' && !(afterBracket && Brackets.opens(bytes[at]))) {
            throw new Malformed(Malformed.Kind.END_OF_DOCUMENT, at);
        }
    }

    private void recover(Malformed malformed) {
        int lineEnd = Lines.end(bytes, start, span.end());
        boolean tooLong = malformed.kind == Malformed.Kind.TOO_LONG
                || malformed.at - start > options.maxRecordBytes()
                || (span.ending() == Span.Ending.OVERLONG && malformed.at == span.end());
        boolean onlyThisLine = !tooLong && isConfinedToLine(lineEnd);
        Span seen = tooLong || onlyThisLine ? span : upToNextDocument(malformed.at);
        start = Math.min(start, seen.end());
        JsonFaults faults = new JsonFaults(seen, options, start, state != State.BETWEEN_DOCUMENTS, !onlyThisLine);
        if (tooLong) {
            faultAt = start;
            fault = faults.tooLong();
        } else if (onlyThisLine && malformed.at >= Tokens.beforeBlanks(bytes, start, lineEnd)) {
            faultAt = Tokens.beforeBlanks(bytes, start, lineEnd);
            fault = faults.lineEndsEarly(faultAt);
        } else {
            faultAt = Math.min(malformed.at, seen.end());
            fault = faults.of(new Malformed(malformed.kind, faultAt));
        }
        end = Tokens.beforeBlanks(bytes, start, onlyThisLine ? lineEnd : Lines.end(bytes, faultAt, span.end()));
        position = lineEnd;
        tokens.spacing = spacingAtStart;
        if (!onlyThisLine) {
            state = State.ENDED;
        } else if (malformed.at > lineEnd) {
            // The lines that it ran into are read again, and their keys are no repeats.
            parser.keys.forget();
            parser.replaced.clear(lineEnd, span.end());
        }
    }

    /** A document that runs into the next is reported in one way, whether or not a slice ends between them. */
    private Span upToNextDocument(int stoppedAt) {
        int next = Tokens.afterBlanks(bytes, stoppedAt, span.end());
        int lineStart = Lines.start(bytes, span.from(), next);
        boolean runsIntoNext = layout.lineByLine()
                && (lineStart > start || state == State.AFTER_ELEMENT)
                && Tokens.afterBlanks(bytes, lineStart, next) == next
                && RecordCutter.startsDocument(bytes, span.from(), lineStart, span.end());
        return runsIntoNext
                ? new Span(
                        bytes,
                        span.from(),
                        lineStart,
                        span.startsInArray(),
                        Span.Ending.BETWEEN_DOCUMENTS,
                        span.charactersBefore())
                : span;
    }

    /** Whether skipping the rest of the line loses just this record, and leaves no part of it to be read as another. */
    private boolean isConfinedToLine(int lineEnd) {
        if (!layout.lineByLine() || state != State.BETWEEN_DOCUMENTS) {
            return false;
        }
        if (lineEnd == span.end() && span.ending() != Span.Ending.END_OF_FILE) {
            return false;
        }
        for (int at = start; at < lineEnd; at++) {
            if (bytes[at] == '}' && bytes[Tokens.afterBlanks(bytes, at + 1, lineEnd)] == '{') {
                return false;
            }
        }
        if (bytes[start] == '{') {
            int after = Brackets.afterContainer(bytes, start, lineEnd);
            if (after < lineEnd && bytes[after] == ',' && bytes[Tokens.afterBlanks(bytes, after + 1, lineEnd)] == '{') {
                return false;
            }
        }
        int nextLine = Tokens.afterBlanks(bytes, lineEnd, span.end());
        return bytes[nextLine] != '"' && bytes[nextLine] != ',' && !Brackets.closes(bytes[nextLine]);
    }
}
