package dev.penstock.copy.parquet;

import dev.penstock.copy.typed.DecodedValues;
import dev.penstock.store.columns.Bytes;
import java.util.Arrays;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.Type;

/** Decodes the non-null values of one Parquet data page, a run at a time. */
@FunctionalInterface
interface ValueDecoder {
    /** Decodes the next values into the target's indexes {@code [from, to)}. */
    void read(DecodedValues target, int from, int to);

    /** The decoder for any encoding but a dictionary's. */
    static ValueDecoder of(Encoding encoding, SchemaNode.Leaf leaf, ByteCursor page) {
        Type type = leaf.physical();
        if (encoding == Encoding.PLAIN) {
            return plain(leaf, page);
        }
        if (encoding == Encoding.RLE && type == Type.BOOLEAN) {
            return booleans(new RleHybridDecoder(page.split(page.readInt()), 1));
        }
        if (encoding == Encoding.DELTA_BINARY_PACKED && (type == Type.INT32 || type == Type.INT64)) {
            return deltaBinaryPacked(new DeltaDecoder(page), type == Type.INT32);
        }
        if (encoding == Encoding.DELTA_LENGTH_BYTE_ARRAY && type == Type.BYTE_ARRAY) {
            return deltaLengthByteArray(page);
        }
        if (encoding == Encoding.DELTA_BYTE_ARRAY && leaf.holdsBytes()) {
            return deltaByteArray(page, leaf.width());
        }
        if (encoding == Encoding.BYTE_STREAM_SPLIT && leaf.width() > 0) {
            return plain(leaf, interleave(page, leaf.width()));
        }
        throw ParquetReadException.unsupported(
                "the encoding " + encoding + " for " + type + " column " + leaf.path(), "Write it with PLAIN.");
    }

    private static ValueDecoder plain(SchemaNode.Leaf leaf, ByteCursor page) {
        byte[] bytes = page.bytes();
        return switch (leaf.physical()) {
            case BOOLEAN -> bits(page);
            case INT32, FLOAT ->
                (target, from, to) -> {
                    int start = page.take((long) (to - from) * Integer.BYTES);
                    for (int i = 0; i < to - from; i++) {
                        target.numbers[from + i] = Bytes.getInt(bytes, start + i * Integer.BYTES);
                    }
                };
            case INT64, DOUBLE ->
                (target, from, to) -> {
                    int start = page.take((long) (to - from) * Long.BYTES);
                    for (int i = 0; i < to - from; i++) {
                        target.numbers[from + i] = Bytes.getLong(bytes, start + i * Long.BYTES);
                    }
                };
            case BYTE_ARRAY, FIXED_LEN_BYTE_ARRAY, INT96 ->
                (target, from, to) -> {
                    for (int i = from; i < to; i++) {
                        int length = leaf.width() > 0 ? leaf.width() : page.readInt();
                        target.setBytes(i, bytes, page.take(length), length);
                    }
                };
        };
    }

    private static ValueDecoder bits(ByteCursor page) {
        return new ValueDecoder() {
            /** The unread bits of a byte, below a 1 that marks their end. */
            private int unread = 1;

            @Override
            public void read(DecodedValues target, int from, int to) {
                for (int i = from; i < to; i++) {
                    if (unread == 1) {
                        unread = page.readByte() | (1 << Byte.SIZE);
                    }
                    target.numbers[i] = unread & 1;
                    unread >>= 1;
                }
            }
        };
    }

    private static ValueDecoder booleans(RleHybridDecoder runs) {
        return (target, from, to) -> {
            for (int i = from; i < to; i++) {
                target.numbers[i] = runs.next();
            }
        };
    }

    private static ValueDecoder deltaBinaryPacked(DeltaDecoder numbers, boolean narrow) {
        return (target, from, to) -> {
            for (int i = from; i < to; i++) {
                long number = numbers.next();
                target.numbers[i] = narrow ? (int) number : number;
            }
        };
    }

    private static ValueDecoder deltaLengthByteArray(ByteCursor page) {
        DeltaDecoder lengths = DeltaDecoder.takeFrom(page);
        return (target, from, to) -> {
            for (int i = from; i < to; i++) {
                int length = (int) lengths.next();
                target.setBytes(i, page.bytes(), page.take(length), length);
            }
        };
    }

    /** Each value is a prefix of the previous one plus its own suffix. A width of 0 allows any length. */
    private static ValueDecoder deltaByteArray(ByteCursor page, int width) {
        DeltaDecoder prefixes = DeltaDecoder.takeFrom(page);
        DeltaDecoder suffixes = DeltaDecoder.takeFrom(page);
        return new ValueDecoder() {
            private byte[] previous = new byte[ByteCursor.PADDING];
            private int length;

            @Override
            public void read(DecodedValues target, int from, int to) {
                long expanded = 0;
                for (int i = from; i < to; i++) {
                    int prefix = (int) prefixes.next();
                    int suffix = (int) suffixes.next();
                    int start = page.take(suffix);
                    ParquetReadException.check(
                            prefix >= 0 && prefix <= length && (width == 0 || prefix + suffix == width),
                            "a page has a value of an impossible length");
                    length = prefix + suffix;
                    expanded += length;
                    if (expanded > Page.MAX_BYTES) {
                        throw ParquetReadException.unsupported(
                                "shared prefixes that expand to over 256 MiB at once", "Write it with PLAIN.");
                    }
                    if (suffix > 0) {
                        previous = Arrays.copyOf(previous, length + ByteCursor.PADDING);
                        System.arraycopy(page.bytes(), start, previous, prefix, suffix);
                    }
                    target.setBytes(i, previous, 0, length);
                }
            }
        };
    }

    /** BYTE_STREAM_SPLIT stores all first bytes, then all second bytes, and so on. This gives the PLAIN page back. */
    private static ByteCursor interleave(ByteCursor page, int width) {
        int size = page.remaining();
        ParquetReadException.check(size % width == 0, "a page ends within a value");
        int count = size / width;
        byte[] plain = new byte[size + ByteCursor.PADDING];
        for (int part = 0; part < width && count > 0; part++) {
            int stream = page.take(count);
            for (int i = 0; i < count; i++) {
                plain[i * width + part] = page.bytes()[stream + i];
            }
        }
        return new ByteCursor(plain, 0, size);
    }
}
