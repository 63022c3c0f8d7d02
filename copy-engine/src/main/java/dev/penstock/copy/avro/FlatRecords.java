package dev.penstock.copy.avro;

import static java.util.Objects.requireNonNull;

import dev.penstock.copy.format.NameMatches;
import dev.penstock.copy.format.NameRule;
import dev.penstock.copy.format.RecordShape;
import dev.penstock.copy.format.Records;
import dev.penstock.copy.format.Rejections;
import dev.penstock.copy.format.Selector;
import dev.penstock.copy.json.JsonLines;
import dev.penstock.copy.typed.TypedCopy;
import dev.penstock.copy.typed.TypedFiles;
import dev.penstock.copy.typed.ValueFormatter;
import dev.penstock.expressions.text.BadFileException;
import dev.penstock.expressions.text.TextValues;
import dev.penstock.expressions.text.Utf8;
import dev.penstock.store.columns.Column;
import java.io.IOException;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/**
 * The fast path for a load that wants only top-level scalars of Avro records: one window, decoded field by field for
 * {@link TypedCopy}. Whatever that cannot do is done by the JSON reader, on the same window transcoded, so that errors
 * are found and worded in one place.
 */
final class FlatRecords implements Records {
    private static final int MAX_ROWS = 1024;
    private static final int MAX_VALUES = 1 << 17;
    private static final int WINDOW_BYTES = 64 << 10;
    private static final int ABSENT = -1;

    private final AvroLayout layout;
    private final int maxRows;
    /** For each field of the shape, its index in the record, or {@link #ABSENT}. */
    private final int[] indexes;
    /** For each field of the record, its decoder, or null if it is not wanted. */
    private final @Nullable FlatField[] decoders;

    private final NameMatches names = new NameMatches();
    private final ValueFormatter json = new ValueFormatter();
    private final long[] scratch = new long[MAX_ROWS];
    private DataBlock window = new DataBlock(0, new byte[0], 0, 0);
    /** Set once the window has been advanced to. */
    private @Nullable Rejections rejections;

    private @Nullable Records transcoded;

    private FlatRecords(AvroLayout layout) {
        this.layout = layout;
        this.indexes = new int[layout.shape().fields().size()];
        this.decoders = new FlatField[layout.top().children.length];
        this.maxRows = Math.max(1, Math.min(MAX_ROWS, MAX_VALUES / Math.max(1, indexes.length)));
    }

    /** Null unless each field that the load wants is a top-level scalar, or is not in the file. */
    static @Nullable FlatRecords of(AvroLayout layout) {
        FlatRecords records = new FlatRecords(layout);
        return layout.top().type == Schema.Type.RECORD && records.findFields() ? records : null;
    }

    private boolean findFields() {
        List<String> stored =
                layout.top().schema.getFields().stream().map(Schema.Field::name).toList();
        NameRule rule = layout.shape().nameRule();
        Map<String, Integer> exact = new HashMap<>();
        Map<String, Integer> normalized = new HashMap<>();
        for (String name : stored) {
            exact.put(name, exact.size());
            if (normalized.put(rule.normalize(name), normalized.size()) != null) {
                return false;
            }
        }
        for (int i = 0; i < indexes.length; i++) {
            RecordShape.Field field = layout.shape().fields().get(i);
            if (field.selector() instanceof Selector.Named named) {
                indexes[i] = named.caseSensitive()
                        ? exact.getOrDefault(named.name(), ABSENT)
                        : normalized.getOrDefault(rule.normalize(named.name()), ABSENT);
            } else if (field.selector() instanceof Selector.Path path
                    && path.steps().size() == 1
                    && path.steps().get(0) instanceof Selector.Key key) {
                indexes[i] = exact.getOrDefault(key.name(), ABSENT);
            } else {
                return false;
            }
            if (indexes[i] != ABSENT) {
                decoders[indexes[i]] = FlatField.of(layout.top().children[indexes[i]], maxRows);
                if (decoders[indexes[i]] == null || layout.strings().mayChange(field)) {
                    return false;
                }
            }
        }
        noteNames(stored);
        return true;
    }

    private void noteNames(List<String> stored) {
        BitSet matched = new BitSet();
        boolean byName = false;
        for (int i = 0; i < indexes.length; i++) {
            boolean isNamed = layout.shape().fields().get(i).selector() instanceof Selector.Named;
            byName |= isNamed;
            if (isNamed && indexes[i] != ABSENT) {
                names.addMatch(i);
                matched.set(indexes[i]);
            }
        }
        for (int index = 0; byName && index < stored.size(); index++) {
            if (!matched.get(index)) {
                names.addOther(stored.get(index));
            }
        }
    }

    /**
     * Takes the next window from the first block. Returns false, and takes nothing, if the JSON reader should go on from
     * here: no block is left, this one is corrupt, or the last window had to be transcoded after all.
     */
    boolean decodeFrom(Deque<DataBlock> blocks) {
        if (blocks.isEmpty() || transcoded != null) {
            return false;
        }
        DataBlock block = blocks.getFirst();
        try {
            window = decode(block);
        } catch (IOException | RuntimeException corruption) {
            return false;
        }
        DataBlock rest = new DataBlock(
                block.records() - window.records(), block.bytes(), window.end(), block.end() - window.end());
        if ((rest.records() == 0 && rest.length() > 0)
                || window.length() > layout.settings().maxRecordBytes()) {
            return false;
        }
        blocks.removeFirst();
        if (rest.records() > 0) {
            blocks.addFirst(rest);
        }
        rejections = null;
        return true;
    }

    private DataBlock decode(DataBlock block) throws IOException {
        json.truncate(0);
        Stream.of(decoders).filter(Objects::nonNull).forEach(FlatField::clear);
        JsonTranscoder unwanted = new JsonTranscoder(layout, block, json);
        int rows = 0;
        int length = 0;
        for (; rows < Math.min(block.records(), maxRows) && length + json.length() < WINDOW_BYTES; rows++) {
            for (int i = 0; i < decoders.length; i++) {
                FlatField decoder = decoders[i];
                if (decoder == null) {
                    unwanted.writeField(layout.top().children[i]);
                } else {
                    decoder.decode(unwanted.in, block);
                }
            }
            length = block.positionOf(unwanted.in) - block.from();
        }
        // The JSON reader rejects a record for invalid text in any field, wanted or not.
        Utf8.check(json.bytes(), 0, json.length());
        return new DataBlock(rows, block.bytes(), block.from(), length);
    }

    @Override
    public boolean advance(Rejections errors) {
        boolean isFirst = rejections == null;
        rejections = errors;
        return isFirst;
    }

    @Override
    public int size() {
        return (int) window.records();
    }

    @Override
    public boolean appendTyped(int index, Column target, Rejections errors) {
        if (indexes[index] == ABSENT) {
            target.appendNulls(size());
            return true;
        }
        return new TypedCopy(requireNonNull(decoders[indexes[index]]), size(), scratch)
                .appendTo(target, layout.shape().fields().get(index).type());
    }

    @Override
    public TextValues field(int index) {
        return transcoded().field(index);
    }

    @Override
    public String rawText(int row, int maxBytes) {
        return transcoded().rawText(row, maxBytes);
    }

    @Override
    public NameMatches names() {
        return names;
    }

    @Override
    public boolean lacks(int row, int field) {
        return indexes[field] == ABSENT;
    }

    @Override
    public SourcePosition positionOf(int row, int field) {
        return new SourcePosition(row + 1L, 1);
    }

    @Override
    public long lines() {
        return size();
    }

    private Records transcoded() {
        if (transcoded == null) {
            transcode();
            transcoded = layout.parse(json, json.length(), JsonLines.Windows.ONE);
            transcoded.advance(requireNonNull(rejections));
        }
        return transcoded;
    }

    /** A value that JSON cannot hold, such as a time of 25 hours, fails the file at its row. */
    private void transcode() {
        json.truncate(0);
        JsonTranscoder records = new JsonTranscoder(layout, window, json);
        for (int row = 0; row < size(); row++) {
            int start = json.length();
            try {
                records.writeNext();
            } catch (BadFileException error) {
                requireNonNull(rejections).reject(row, Rejections.WHOLE_RECORD, TypedFiles.failingFile(error));
                json.truncate(start);
                json.ascii("{}\n".repeat(size() - row));
                return;
            }
        }
    }
}
