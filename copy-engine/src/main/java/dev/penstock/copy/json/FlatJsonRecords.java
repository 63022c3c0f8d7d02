package dev.penstock.copy.json;

import static java.util.Objects.requireNonNull;

import dev.penstock.copy.format.Records;
import dev.penstock.copy.format.Rejections;
import dev.penstock.copy.format.Selector;
import dev.penstock.copy.input.SliceBuffer;
import dev.penstock.copy.json.FlatSlices.Placed;
import dev.penstock.expressions.text.BadValueException;
import dev.penstock.expressions.text.TextValues;
import dev.penstock.store.columns.Bytes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The records of one slice of a flattened JSON file, in windows. A wrapper is parsed once for all of its rows. */
final class FlatJsonRecords implements Records {
    /** Sized, like the windows of {@link JsonRecords}, to stay in the CPU's cache while each field is converted. */
    private static final int WINDOW_BYTES = 48 << 10;

    private static final int MAX_ROWS = 256;
    private static final int MAX_DIGITS = 20;

    private final FlatLayout layout;
    private final byte[] bytes;
    private final Iterator<Placed> remaining;
    private final int maxRows;
    private final FlatPartParser values;
    private final FlatPartParser keys;

    /** It has one row more than the window, the last, which holds the wrapper that was last parsed. */
    private final FlatPartParser wrappers;

    private final List<Placed> window = new ArrayList<>();
    private final Map<Integer, SourcePosition> errorPositions = new HashMap<>();
    private final TextValues numbers = new TextValues();
    private byte[] digits = new byte[0];
    private int parsedWrapperAt = -1;
    private long wantedWrapperBytes;

    FlatJsonRecords(FlatLayout layout, byte[] bytes, List<Placed> rows) {
        this.layout = layout;
        this.bytes = bytes;
        this.remaining = rows.iterator();
        this.maxRows = Math.min(MAX_ROWS, rows.size());
        this.values = new FlatPartParser(layout.value, bytes, maxRows);
        this.keys = new FlatPartParser(layout.key, bytes, maxRows);
        this.wrappers = new FlatPartParser(layout.wrapper, bytes, maxRows + 1);
    }

    @Override
    public boolean advance(Rejections rejections) {
        window.clear();
        errorPositions.clear();
        long size = 0;
        while (window.size() < maxRows && size < WINDOW_BYTES && remaining.hasNext()) {
            Placed placed = remaining.next();
            int row = window.size();
            BadValueException error = parse(placed, row);
            if (error != null) {
                Stream.of(values, keys, wrappers).forEach(part -> part.clear(row));
                rejections.reject(row, Rejections.WHOLE_RECORD, error);
            }
            if (error != null || placed.row().kind() != FlatRow.Kind.CHECK) {
                window.add(placed);
                size += placed.row().length() + wantedWrapperBytes;
            }
        }
        return !window.isEmpty();
    }

    @Override
    public int size() {
        return window.size();
    }

    @Override
    public TextValues field(int index) {
        if (!(layout.shape.fields().get(index).selector() instanceof Selector.Flattened flattened)) {
            return wrappers.decoder.decode(layout.wrapper.fields().indexOf(index), size());
        }
        return switch (flattened.column()) {
            case VALUE -> values.decoder.decode(layout.value.fields().indexOf(index), size());
            case KEY -> keys.decoder.decode(layout.key.fields().indexOf(index), size());
            case INDEX -> numbers(row -> row.kind() == FlatRow.Kind.ELEMENT && row.valueAt() == 0 ? row.index() : -1);
            case SEQ -> numbers(row -> row.document().number());
        };
    }

    @Override
    public String rawText(int row, int maxBytes) {
        Placed placed = window.get(row);
        Wrapper wrapper = placed.row().document().wrapper();
        return placed.row().length() == 0 && wrapper != null
                ? JsonRecords.text(bytes, placed.wrapperAt(), placed.wrapperAt() + wrapper.text().length, maxBytes)
                : JsonRecords.text(
                        bytes, placed.textAt(), placed.textAt() + placed.row().length(), maxBytes);
    }

    @Override
    public SourcePosition positionOf(int row, int field) {
        Placed placed = window.get(row);
        if (field == Rejections.WHOLE_RECORD) {
            return errorPositions.getOrDefault(row, placed.row().position());
        }
        int inValue = layout.value.fields().indexOf(field);
        int inWrapper = layout.wrapper.fields().indexOf(field);
        long slot = inValue >= 0 ? values.slot(row, inValue) : inWrapper >= 0 ? wrappers.slot(row, inWrapper) : 0;
        if (slot == 0) {
            return placed.row().position();
        }
        return inValue >= 0
                ? inElement(placed, DocumentParser.start(slot))
                : inWrapper(placed, DocumentParser.start(slot));
    }

    @Override
    public long startLine(int row) {
        return window.get(row).row().position().line();
    }

    @Override
    public @Nullable String origin(int row) {
        FlatRow found = window.get(row).row();
        return found.kind() != FlatRow.Kind.ELEMENT
                ? null
                : "The row is element " + found.index() + " of " + layout.flattening.input() + " in document "
                        + found.document().number() + ".";
    }

    /** Always 0, because {@link #positionOf} already counts from the top of the file. */
    @Override
    public long lines() {
        return 0;
    }

    private @Nullable BadValueException parse(Placed placed, int row) {
        FlatRow found = placed.row();
        if (found.error() != null) {
            return found.error();
        }
        Wrapper wrapper = found.document().wrapper();
        if (wrapper != null && placed.wrapperAt() != parsedWrapperAt) {
            parseWrapper(wrapper, placed.wrapperAt(), found.document());
        }
        if (wrapper != null && wrappers.error != null) {
            errorPositions.put(row, inWrapper(placed, wrappers.errorAt));
            return wrappers.error;
        }
        if (wrapper != null && layout.wrapper.isWanted()) {
            wrappers.copy(maxRows, row);
        }
        int from = placed.textAt();
        int to = from + found.length();
        boolean failsFile = !found.document().hasOwnLine();
        if (found.valueAt() == 0) {
            keys.clear(row);
        } else if (!keys.parse(row, from, to, true, failsFile)) {
            errorPositions.put(row, inElement(placed, keys.errorAt));
            return keys.error;
        }
        if (found.kind() != FlatRow.Kind.ELEMENT) {
            values.clear(row);
        } else if (!values.parse(row, from + found.valueAt(), to, false, failsFile)) {
            errorPositions.put(row, inElement(placed, values.errorAt));
            return values.error;
        }
        return null;
    }

    private void parseWrapper(Wrapper wrapper, int from, FlatRow.Document document) {
        parsedWrapperAt = from;
        wantedWrapperBytes = 0;
        int wanted = layout.wrapper.fields().size();
        if (wrappers.parse(maxRows, from, from + wrapper.text().length, false, !document.hasOwnLine())) {
            long container = wrappers.slot(maxRows, wanted);
            int containerAt = container != 0 && layout.flattening.opens(bytes[DocumentParser.start(container)])
                    ? DocumentParser.start(container) - from
                    : -1;
            SourcePosition containerEnd = wrapper.containerEnd();
            boolean severalLines = wrappers.hadLineFeeds
                    || (containerEnd != null
                            && containerEnd.line() > wrapper.start().line());
            wrappers.errorAt = from;
            if (containerAt != wrapper.containerAt()) {
                wrappers.error = JsonErrors.flattenedTwice(layout.flattening.input());
            } else if (severalLines && !layout.options.multiLine()) {
                wrappers.error = JsonErrors.overSeveralLines();
            }
        }
        BadValueException error = wrappers.error;
        if (error != null && document.isLarge()) {
            // Rows of the document may have been taken before its wrapper was known.
            wrappers.error =
                    new BadValueException(error.code(), error.sqlState(), String.valueOf(error.getMessage()), true);
        }
        for (int field = 0; field < wanted; field++) {
            long slot = wrappers.slot(maxRows, field);
            wantedWrapperBytes += DocumentParser.end(slot) - DocumentParser.start(slot);
        }
    }

    /** A column of whole numbers as text. A negative number stands for NULL. */
    private TextValues numbers(ToLongFunction<FlatRow> number) {
        digits = Bytes.withCapacity(digits, size() * MAX_DIGITS + SliceBuffer.PADDING);
        numbers.reset(digits, size(), true);
        for (int row = 0; row < size(); row++) {
            long value = number.applyAsLong(window.get(row).row());
            if (value < 0) {
                numbers.setNull(row);
                continue;
            }
            int end = (row + 1) * MAX_DIGITS;
            int start = end;
            do {
                digits[--start] = (byte) ('0' + value % 10);
                value /= 10;
            } while (value > 0);
            numbers.set(row, start, end);
        }
        return numbers;
    }

    private SourcePosition inElement(Placed placed, int at) {
        return LineFeeds.advance(placed.row().position(), bytes, placed.textAt(), at);
    }

    private SourcePosition inWrapper(Placed placed, int at) {
        return requireNonNull(placed.row().document().wrapper()).positionOf(bytes, placed.wrapperAt(), at);
    }
}
