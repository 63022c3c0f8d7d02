package dev.penstock.copy.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.penstock.copy.format.Flattening;
import dev.penstock.copy.format.Records.SourcePosition;
import dev.penstock.copy.format.Selector;
import dev.penstock.copy.json.JsonSyntaxException.Kind;
import java.io.IOException;
import java.util.Arrays;

/**
 * Walks through one document to the array or object that is flattened, and then from member to member of that. It
 * matches only quotes and brackets, and leaves the checking of values to the parsing threads.
 */
final class DocumentWalk {
    // The member that next() found. In an array, it starts at its value.
    long memberStart;
    long valueStart;
    long index = -1;

    /** How far the walk has got: to the end of that member, and after {@link #finish}, of the document. */
    long at;

    private final StreamWindow window;
    private final Flattening flattening;
    private final long start;
    private final SourcePosition startPosition;
    private final boolean releasing;
    private final int containerAt;
    private byte opener;
    private byte[] head = new byte[0];
    private long keyEnd;

    /** @param releasing whether the window lets go of what has been passed, so that the document may be of any size */
    DocumentWalk(StreamWindow window, Flattening flattening, long start, boolean releasing) throws IOException {
        this.window = window;
        this.flattening = flattening;
        this.start = start;
        this.releasing = releasing;
        this.startPosition = window.release(start);
        this.at = start;
        if (followPath() && flattening.opens(window.byteAt(at))) {
            containerAt = (int) (at - start);
            opener = window.byteAt(at++);
            head = window.copy(start, at);
        } else {
            containerAt = -1;
        }
    }

    /** Moves to the next member. False after the last, and it must then not be called again. */
    boolean next() throws IOException {
        if (containerAt < 0) {
            return false;
        }
        if (releasing) {
            window.release(at);
        }
        if (!toNextValue(opener, index < 0)) {
            return false;
        }
        index++;
        at = window.afterValue(valueStart);
        return true;
    }

    /** Walks past the remaining members, and then {@link #finish}es. */
    Wrapper skipToEnd(boolean keepsMembers) throws IOException {
        boolean more = true;
        while (more) {
            more = next();
        }
        return finish(keepsMembers);
    }

    /** Walks from the end of the members to the end of the document. They can be kept only if they were not released. */
    Wrapper finish(boolean keepsMembers) throws IOException {
        if (containerAt < 0) {
            at = window.afterValue(start);
            return new Wrapper(window.copy(start, at), startPosition, -1, null);
        }
        long closer = at++;
        SourcePosition closerPosition = releasing ? window.release(closer) : window.positionOf(closer);
        for (int depth = flattening.steps().size(); depth > 0; ) {
            at = window.afterWhitespace(at);
            byte next = window.byteAt(at);
            depth -= Brackets.closes(next) ? 1 : 0;
            at = Brackets.closes(next) || next == ',' || next == ':' ? at + 1 : window.afterValue(at);
        }
        if (keepsMembers) {
            return new Wrapper(window.copy(start, at), startPosition, containerAt, null);
        }
        byte[] text = Arrays.copyOf(head, head.length + (int) (at - closer));
        System.arraycopy(window.bytes, window.index(closer), text, head.length, (int) (at - closer));
        return new Wrapper(text, startPosition, containerAt, closerPosition);
    }

    private boolean followPath() throws IOException {
        for (Selector.Step step : flattening.steps()) {
            byte bracket = (byte) (step instanceof Selector.Key ? '{' : '[');
            if (window.byteAt(at++) != bracket) {
                return false;
            }
            for (long member = 0; ; member++) {
                if (!toNextValue(bracket, member == 0)) {
                    return false;
                }
                if ((step instanceof Selector.Key key && isKey(key.name()))
                        || (step instanceof Selector.Index element && element.index() == member)) {
                    break;
                }
                at = window.afterValue(valueStart);
            }
            at = valueStart;
        }
        return true;
    }

    /** Passes the comma and the key before the next value. False, and at the closing bracket, if there is none. */
    private boolean toNextValue(byte bracket, boolean first) throws IOException {
        at = window.afterWhitespace(at);
        // In ASCII, each closing bracket is its opening bracket plus two.
        if (window.byteAt(at) == bracket + 2) {
            return false;
        }
        memberStart = first ? at : after(at, ',', bracket == '{' ? Kind.COMMA_OR_BRACE : Kind.COMMA_OR_BRACKET);
        valueStart = memberStart;
        if (bracket == '{') {
            if (window.byteAt(memberStart) != '"') {
                throw window.expected(Kind.KEY, memberStart);
            }
            keyEnd = window.afterValue(memberStart);
            valueStart = after(window.afterWhitespace(keyEnd), ':', Kind.COLON);
        }
        return true;
    }

    private long after(long offset, char punctuation, Kind otherwise) throws IOException {
        if (window.byteAt(offset) != punctuation) {
            throw window.expected(otherwise, offset);
        }
        return window.afterWhitespace(offset + 1);
    }

    private boolean isKey(String name) {
        byte[] bytes = window.bytes;
        int from = window.index(memberStart) + 1;
        int to = window.index(keyEnd) - 1;
        for (int next = from; next < to; next++) {
            if (bytes[next] == '\\') {
                int length = Escapes.length(bytes, next);
                if (length == 0) {
                    return false;
                }
                next += length - 1;
            }
        }
        byte[] key = new byte[to - from];
        return new String(key, 0, Escapes.unescape(bytes, from, to, key, 0), UTF_8).equals(name);
    }
}
