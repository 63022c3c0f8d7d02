package dev.penstock.copy.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.penstock.copy.format.NameMatches;
import dev.penstock.copy.format.Records;
import dev.penstock.copy.format.Records.SourcePosition;
import dev.penstock.copy.format.Rejections;
import dev.penstock.expressions.text.TextValues;
import java.util.Arrays;
import java.util.BitSet;

/** The records of one {@link JsonChunk}, in windows. */
final class JsonRecords implements Records {
    /** Sized so that a window and its slots stay in the L1 cache while each field is converted. */
    private static final int WINDOW_BYTES = 24 << 10;

    /** A window of long records grows to this many rows, so that each column's loop has enough work. */
    private static final int MIN_ROWS = 32;

    private static final int MAX_BYTES = 128 << 10;
    private static final int MAX_ROWS = 1024;
    private static final int FIRST_ROWS = 128;
    private static final int MAX_SLOTS = 1 << 17;

    private final JsonProjection projection;
    private final JsonChunk chunk;
    private final RecordReader reader;
    private final DocumentParser parser;
    private final JsonFieldDecoder decoder;
    private final int width;
    private final int maxRows;
    private final boolean isOneWindow;
    private final BitSet rowsToMinify = new BitSet();

    private int rows;
    private int[] starts = new int[0];
    private int[] ends = new int[0];
    private int[] errorOffsets = new int[0];

    /** The start of the last record whose line was computed. Requests come in order, so counting resumes here. */
    private int countedTo;

    private SourcePosition counted;

    JsonRecords(JsonLayout layout, JsonChunk chunk) {
        this(layout, chunk, JsonLines.Windows.CACHE_SIZED);
    }

    JsonRecords(JsonLayout layout, JsonChunk chunk, JsonLines.Windows windows) {
        this.isOneWindow = windows == JsonLines.Windows.ONE;
        this.projection = layout.projection();
        this.chunk = chunk;
        this.reader = new RecordReader(layout, chunk);
        this.parser = reader.parser;
        this.decoder = new JsonFieldDecoder(chunk.bytes(), layout, parser, rowsToMinify);
        this.width = projection.width();
        this.maxRows =
                isOneWindow ? Integer.MAX_VALUE : Math.max(1, Math.min(MAX_ROWS, MAX_SLOTS / Math.max(1, width)));
        this.countedTo = chunk.from();
        this.counted = firstPlace();
    }

    @Override
    public boolean advance(Rejections rejections) {
        Arrays.fill(parser.slots, 0, rows * width, 0);
        rowsToMinify.clear();
        int windowStart = reader.position();
        for (rows = 0;
                isOneWindow
                        || (rows < maxRows
                                && reader.position() - windowStart < (rows < MIN_ROWS ? MAX_BYTES : WINDOW_BYTES));
                rows++) {
            if (rows == starts.length) {
                grow();
            }
            if (!reader.next(rows * width)) {
                break;
            }
            starts[rows] = reader.start;
            ends[rows] = reader.end;
            if (reader.error != null) {
                Arrays.fill(parser.slots, rows * width, (rows + 1) * width, 0);
                errorOffsets[rows] = reader.errorAt;
                rejections.reject(rows, Rejections.WHOLE_RECORD, reader.error);
            } else {
                errorOffsets[rows] = reader.start;
                if (reader.needsMinifying) {
                    rowsToMinify.set(rows);
                }
            }
        }
        return rows > 0;
    }

    @Override
    public int size() {
        return rows;
    }

    @Override
    public TextValues field(int index) {
        return decoder.decode(index, rows);
    }

    @Override
    public String rawText(int row, int maxBytes) {
        return text(chunk.bytes(), starts[row], ends[row], maxBytes);
    }

    /** A range as text, cut between two characters if it is longer than {@code maxBytes}. */
    static String text(byte[] bytes, int from, int to, int maxBytes) {
        int end = to;
        if (end - from > maxBytes) {
            end = from + maxBytes;
            while (end > from && (bytes[end] & 0xC0) == 0x80) {
                end--;
            }
        }
        return new String(bytes, from, end - from, UTF_8);
    }

    @Override
    public NameMatches names() {
        return parser.keys.names;
    }

    @Override
    public boolean lacks(int row, int field) {
        return parser.slots[row * width + projection.slotOf(field)] == 0;
    }

    @Override
    public SourcePosition positionOf(int row, int field) {
        if (starts[row] < countedTo) {
            countedTo = chunk.from();
            counted = firstPlace();
        }
        counted = LineFeeds.advance(counted, chunk.bytes(), countedTo, starts[row]);
        countedTo = starts[row];
        // A missing value is placed at the start of its record.
        int offset = field == Rejections.WHOLE_RECORD
                ? errorOffsets[row]
                : Math.max(countedTo, DocumentParser.start(parser.slots[row * width + projection.slotOf(field)]));
        return LineFeeds.advance(counted, chunk.bytes(), countedTo, offset);
    }

    @Override
    public long lines() {
        return TokenScanner.lineFeeds(parser.tokens.spacing);
    }

    private SourcePosition firstPlace() {
        return new SourcePosition(1, chunk.charactersBefore() + 1);
    }

    /** Grows the window's arrays on demand, since most files are too small to fill a window. */
    private void grow() {
        int capacity = Math.min(maxRows, Math.max(FIRST_ROWS, 4 * rows));
        starts = Arrays.copyOf(starts, capacity);
        ends = Arrays.copyOf(ends, capacity);
        errorOffsets = Arrays.copyOf(errorOffsets, capacity);
        parser.slots = Arrays.copyOf(parser.slots, capacity * width);
    }
}
