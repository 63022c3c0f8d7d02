package dev.penstock.copy.parquet;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.penstock.copy.format.NameMatches;
import dev.penstock.copy.format.Records;
import dev.penstock.copy.format.Records.Place;
import dev.penstock.copy.format.Rejections;
import dev.penstock.copy.typed.TypedFiles;
import dev.penstock.copy.typed.ValueFormatter;
import dev.penstock.expressions.text.BadValue;
import dev.penstock.expressions.text.TextValues;
import dev.penstock.store.columns.Column;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** The rows of a slice. Each window is decoded for all wanted columns at once; damage ends the slice with one bad row. */
final class ParquetRecords implements Records {
    /** Wide rows get shorter windows, of about this size. */
    private static final long WINDOW_BYTES = 4 << 20;

    private final Iterator<Stripe> stripes;
    private final Cursor stored;
    private final Selection selection;
    private final ParquetOptions options;
    /** By the index of their leaves. Only the wanted ones are set. */
    private final ColumnReader[] columns;

    private final List<ColumnReader> readers = new ArrayList<>();
    private final Map<Integer, FieldText> fieldTexts = new HashMap<>();
    private final ValueFormatter text = new ValueFormatter();
    private final TextValues values = new TextValues();
    private final long[] scratch = new long[ColumnReader.WINDOW_ROWS];
    private Rejections rejections = new Rejections();
    private long leftInStripe;
    private boolean stripeEndsGroup;
    private int windowRows;
    private long rowsBefore;
    private int size;
    private boolean damaged;

    /** The bytes are the stripes' chunks, end to end. */
    ParquetRecords(List<Stripe> stripes, byte[] bytes, Selection selection, ParquetOptions options) {
        this.stripes = stripes.iterator();
        this.stored = new Cursor(bytes, 0, bytes.length);
        this.selection = selection;
        this.options = options;
        this.columns = new ColumnReader[selection.root().leaves().size()];
    }

    @Override
    public boolean advance(Rejections faults) {
        rejections = faults;
        rowsBefore += size;
        size = 0;
        if (damaged || (leftInStripe == 0 && !stripes.hasNext())) {
            return false;
        }
        try {
            if (leftInStripe == 0) {
                start(stripes.next());
            }
            readWindow();
        } catch (Unreadable fault) {
            damaged = true;
            size = 1;
            faults.reject(0, Rejections.WHOLE_RECORD, fault.asBadValue());
        }
        return true;
    }

    private void start(Stripe stripe) {
        readers.clear();
        long bytesPerRow = 1;
        for (Stripe.Chunk chunk : stripe.chunks()) {
            ColumnReader reader = new ColumnReader(chunk, stored.split(chunk.byteCount()));
            reader.start();
            readers.add(reader);
            columns[chunk.leaf().index()] = reader;
            bytesPerRow += Math.max(0, Math.min(reader.bytesPerRow(), WINDOW_BYTES));
        }
        windowRows = (int) Math.max(1, Math.min(WINDOW_BYTES / bytesPerRow, ColumnReader.WINDOW_ROWS));
        leftInStripe = stripe.rows();
        stripeEndsGroup = stripe.endsGroup();
    }

    private void readWindow() {
        size = (int) Math.min(leftInStripe, windowRows);
        leftInStripe -= size;
        for (ColumnReader reader : readers) {
            reader.read(size);
            Unreadable.check(
                    leftInStripe > 0 || !stripeEndsGroup || !reader.hasMore(),
                    "a column has more rows than its row group");
        }
    }

    @Override
    public int size() {
        return size;
    }

    @Override
    public TextValues field(int index) {
        Selection.Pick pick = selection.picks().get(index);
        text.truncate(0);
        values.reset(text.bytes(), size, false);
        if (damaged || pick.node() == null) {
            IntStream.range(0, size).forEach(values::setNull);
            return values;
        }
        FieldText field = fieldTexts.computeIfAbsent(index, unused -> new FieldText(pick, columns, options, text));
        for (int row = 0; row < size; row++) {
            write(field, index, row);
        }
        values.moveTo(text.bytes());
        if (field.isCheckedJson()) {
            values.markCheckedJson();
        }
        return values;
    }

    private void write(FieldText field, int index, int row) {
        int start = text.length();
        try {
            if (rejections.rows().get(row)) {
                values.setNull(row);
            } else {
                field.write(row, values);
            }
        } catch (BadValue | Unreadable fault) {
            text.truncate(start);
            values.setNull(row);
            rejections.reject(row, index, fault instanceof Unreadable damage ? damage.asBadValue() : (BadValue) fault);
        }
    }

    @Override
    public boolean appendTyped(int index, Column target, Rejections faults) {
        Selection.Pick pick = selection.picks().get(index);
        return !damaged
                && pick.node() instanceof Node.Leaf leaf
                && pick.rest().isEmpty()
                && !(leaf.meaning().isString() && options.strings().mayChange(pick.field()))
                && new TypedCopy(columns[leaf.index()], size, scratch)
                        .appendTo(target, pick.field().type());
    }

    /** The columns that were read, as a JSON object. It stops at a value that JSON cannot hold. */
    @Override
    public String rawText(int row, int maxBytes) {
        if (damaged || readers.isEmpty()) {
            return "{}";
        }
        ValueFormatter raw = new ValueFormatter();
        try {
            new JsonAssembler(raw, new ScalarWriter(raw, true, TypedFiles.VARIANT), columns, maxBytes)
                    .writeRow(selection.partRead(), row);
        } catch (BadValue | Unreadable stopped) {
            raw.ascii("...");
        }
        return new String(raw.bytes(), 0, Math.min(raw.length(), maxBytes), UTF_8);
    }

    @Override
    public NameMatches names() {
        return selection.names();
    }

    @Override
    public boolean lacks(int row, int field) {
        return selection.picks().get(field).node() == null;
    }

    @Override
    public Place placeOf(int row, int field) {
        return new Place(rowsBefore + row + 1, 1);
    }

    @Override
    public long lines() {
        return rowsBefore + size;
    }
}
