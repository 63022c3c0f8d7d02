package dev.penstock.expressions.xml;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.StringReader;
import java.nio.CharBuffer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.xml.stream.Location;
import org.apache.commons.io.IOUtils;

/**
 * Wraps XML text in a synthetic root element, because the parser accepts one top-level element and a file may have
 * many. The prolog is replaced by spaces, so the parser never sees a DTD and line and column numbers are preserved.
 */
final class RootWrappingReader extends Reader {
    static final String ROOT = "penstock-file";

    /** The parser has read more than a record's limit. It would buffer a whole comment or attribute of any size. */
    static final class RecordTooLongException extends IOException {}

    private static final int MAX_PROLOG_LENGTH = 1 << 16;
    private static final String QUOTED = "\"[^\"]*+\"|'[^']*+'";
    private static final String COMMENT = "<!--.*?-->";
    private static final String DECLARATIONS = "\\[(?:" + COMMENT + "|" + QUOTED + "|[^\\]\"'<]++|<(?!!--))*+]";
    private static final String DOCTYPE = "<!DOCTYPE(?:[^\\[\"'<>]++|" + QUOTED + "|" + DECLARATIONS + ")*+>";
    private static final Pattern PROLOG =
            Pattern.compile("(?:\\s++|<\\?.*?\\?>|" + COMMENT + "|" + DOCTYPE + ")*+", Pattern.DOTALL);

    private final Reader content;
    private final Reader opening;
    private final Reader closing = new StringReader("</" + ROOT + ">");
    private final long maxBuffered;
    private long buffered;
    private boolean ended;

    /** {@code maxBytes} is an upper bound on the text's length, so that a short text gets a small buffer. */
    RootWrappingReader(InputStream utf8, long maxBytes, int maxRecordBytes) throws IOException {
        this.content = new InputStreamReader(utf8, UTF_8.newDecoder());
        this.maxBuffered = (long) maxRecordBytes + MAX_PROLOG_LENGTH;
        char[] head = new char[(int) Math.min(maxBytes, MAX_PROLOG_LENGTH)];
        int length = IOUtils.read(content, head);
        Matcher prolog = PROLOG.matcher(CharBuffer.wrap(head, 0, length));
        for (int at = prolog.lookingAt() ? prolog.end() - 1 : -1; at >= 0; at--) {
            head[at] = head[at] == '\n' ? '\n' : ' ';
        }
        this.opening = new StringReader("<" + ROOT + ">\n" + new String(head, 0, length));
    }

    /** Converts the parser's location to a line of the file, or 0 if it has none. */
    static int lineOf(Location location) {
        return Math.max(0, location.getLineNumber() - 1);
    }

    /** Restarts the count of characters that is checked against the record limit. */
    void startRecord() {
        buffered = 0;
    }

    boolean hasEnded() {
        return ended;
    }

    @Override
    public int read(char[] target, int offset, int length) throws IOException {
        if (buffered > maxBuffered) {
            throw new RecordTooLongException();
        }
        int count = opening.read(target, offset, length);
        if (count < 0 && !ended) {
            count = content.read(target, offset, length);
            ended = count < 0;
        }
        buffered += count;
        return ended ? closing.read(target, offset, length) : count;
    }

    @Override
    public void close() throws IOException {
        content.close();
    }
}
