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
 * A file's text inside one more element, since the parser takes only one at the top and a file may have many. What
 * stands before the first is blanked out, so the parser never sees a DTD, and lines and characters keep their numbers.
 */
final class EnclosedText extends Reader {
    static final String ROOT = "penstock-file";

    /** The parser has been given more than one record may hold. It keeps a whole comment or attribute in memory. */
    static final class Overlong extends IOException {}

    private static final int LONGEST_PROLOG = 1 << 16;
    private static final String QUOTED = "\"[^\"]*+\"|'[^']*+'";
    private static final String COMMENT = "<!--.*?-->";
    private static final String DECLARATIONS = "\\[(?:" + COMMENT + "|" + QUOTED + "|[^\\]\"'<]++|<(?!!--))*+]";
    private static final String DOCTYPE = "<!DOCTYPE(?:[^\\[\"'<>]++|" + QUOTED + "|" + DECLARATIONS + ")*+>";
    private static final Pattern PROLOG =
            Pattern.compile("(?:\\s++|<\\?.*?\\?>|" + COMMENT + "|" + DOCTYPE + ")*+", Pattern.DOTALL);

    private final Reader content;
    private final Reader opening;
    private final Reader closing = new StringReader("</" + ROOT + ">");
    private final long maxUnclaimed;
    private long unclaimed;
    private boolean ended;

    /** A text that is known to be short needs no long array. */
    EnclosedText(InputStream utf8, long maxBytes, int maxRecordBytes) throws IOException {
        this.content = new InputStreamReader(utf8, UTF_8.newDecoder());
        this.maxUnclaimed = (long) maxRecordBytes + LONGEST_PROLOG;
        char[] head = new char[(int) Math.min(maxBytes, LONGEST_PROLOG)];
        int length = IOUtils.read(content, head);
        Matcher prolog = PROLOG.matcher(CharBuffer.wrap(head, 0, length));
        for (int at = prolog.lookingAt() ? prolog.end() - 1 : -1; at >= 0; at--) {
            head[at] = head[at] == '\n' ? '\n' : ' ';
        }
        this.opening = new StringReader("<" + ROOT + ">\n" + new String(head, 0, length));
    }

    /** The file's line for one of the parser's, or 0 if it has none. */
    static int lineOf(Location place) {
        return Math.max(0, place.getLineNumber() - 1);
    }

    /** Says that the parser no longer holds what it has read. */
    void startRecord() {
        unclaimed = 0;
    }

    boolean hasEnded() {
        return ended;
    }

    @Override
    public int read(char[] target, int offset, int length) throws IOException {
        if (unclaimed > maxUnclaimed) {
            throw new Overlong();
        }
        int count = opening.read(target, offset, length);
        if (count < 0 && !ended) {
            count = content.read(target, offset, length);
            ended = count < 0;
        }
        unclaimed += count;
        return ended ? closing.read(target, offset, length) : count;
    }

    @Override
    public void close() throws IOException {
        content.close();
    }
}
