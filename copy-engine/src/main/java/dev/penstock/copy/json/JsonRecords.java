package dev.penstock.copy.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.penstock.copy.format.NameMatches;
import dev.penstock.copy.format.Records;
import dev.penstock.copy.format.Records.Place;
import dev.penstock.copy.format.Rejections;
import dev.penstock.expressions.text.TextValues;
import java.util.Arrays;
import java.util.BitSet;

/** The records of one span, lined up in windows. */
final class JsonRecords implements Records {
    /** With its slots, a window stays in the first-level cache while each field is converted. */
    private static final int WINDOW_BYTES = 24 << 10;

    /** Long records overrun the window to this many, so that each column's loop has a run to work on. */
    private static final int FEWEST_ROWS = 32;

    private static final int MAX_BYTES = 128 << 10;
    private static final int MAX_ROWS = 1024;
    private static final int FIRST_ROWS = 128;
    private static final int MAX_SLOTS = 1 << 17;

    private final Selection selection;
    private final Span span;
    private final RecordReader reader;
    private final DocumentParser parser;
    private final FieldDecoder decoder;
    private final int width;
    private final int maxRows;
    private final BitSet looseRows = new BitSet();

    private int rows;
    private int[] starts = new int[0];
    private int[] ends = new int[0];
    private int[] faultOffsets = new int[0];

    /** Places are asked for in order, so each is counted from the start of the last record that was asked about. */
    private int countedTo;

    private Place counted;

    JsonRecords(JsonLayout layout, Span span) {
        this.selection = layout.selection();
        this.span = span;
        this.reader = new RecordReader(layout, span);
        this.parser = reader.parser;
        this.decoder = new FieldDecoder(span.bytes(), layout, parser, looseRows);
        this.width = selection.width();
        this.maxRows = Math.max(1, Math.min(MAX_ROWS, MAX_SLOTS / Math.max(1, width)));
        this.countedTo = span.from();
        this.counted = firstPlace();
    }

    @Override
    public boolean advance(Rejections rejections) {
        Arrays.fill(parser.slots, 0, rows * width, 0);
        looseRows.clear();
        int windowStart = reader.position();
        for (rows = 0;
                rows < maxRows && reader.position() - windowStart < (rows < FEWEST_ROWS ? MAX_BYTES : WINDOW_BYTES);
                rows++) {
            if (rows == starts.length) {
                grow();
            }
            if (!reader.next(rows * width)) {
                break;
            }
            starts[rows] = reader.start;
            ends[rows] = reader.end;
            if (reader.fault != null) {
                Arrays.fill(parser.slots, rows * width, (rows + 1) * width, 0);
                faultOffsets[rows] = reader.faultAt;
                rejections.reject(rows, Rejections.WHOLE_RECORD, reader.fault);
            } else {
                faultOffsets[rows] = reader.start;
                if (reader.loose) {
                    looseRows.set(rows);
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
        int end = ends[row];
        if (end - starts[row] > maxBytes) {
            end = starts[row] + maxBytes;
            while (end > starts[row] && (span.bytes()[end] & 0xC0) == 0x80) {
                end--;
            }
        }
        return new String(span.bytes(), starts[row], end - starts[row], UTF_8);
    }

    @Override
    public NameMatches names() {
        return parser.keys.names;
    }

    @Override
    public boolean lacks(int row, int field) {
        return parser.slots[row * width + selection.slotOf(field)] == 0;
    }

    @Override
    public Place placeOf(int row, int field) {
        if (starts[row] < countedTo) {
            countedTo = span.from();
            counted = firstPlace();
        }
        counted = Lines.advance(counted, span.bytes(), countedTo, starts[row]);
        countedTo = starts[row];
        // A value that its record lacks is placed at the record's start.
        int offset = field == Rejections.WHOLE_RECORD
                ? faultOffsets[row]
                : Math.max(countedTo, DocumentParser.start(parser.slots[row * width + selection.slotOf(field)]));
        return Lines.advance(counted, span.bytes(), countedTo, offset);
    }

    @Override
    public long lines() {
        return Tokens.lineFeeds(parser.tokens.spacing);
    }

    private Place firstPlace() {
        return new Place(1, span.charactersBefore() + 1);
    }

    /** Most files are small, and need no full window. */
    private void grow() {
        int capacity = Math.min(maxRows, Math.max(FIRST_ROWS, 4 * rows));
        starts = Arrays.copyOf(starts, capacity);
        ends = Arrays.copyOf(ends, capacity);
        faultOffsets = Arrays.copyOf(faultOffsets, capacity);
        parser.slots = Arrays.copyOf(parser.slots, capacity * width);
    }
}
