package dev.penstock.copy.avro;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.penstock.copy.format.FormatSettings;
import dev.penstock.copy.input.SliceBuffer;
import dev.penstock.copy.typed.LogicalTypeInfo;
import dev.penstock.copy.typed.ValueFormatter;
import dev.penstock.expressions.text.BadFileException;
import dev.penstock.expressions.text.BadValueException;
import dev.penstock.store.columns.Bytes;
import java.io.IOException;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.DecoderFactory;

/**
 * Transcodes the records of one Avro block to JSON, with no intermediate objects. A union becomes its branch's value.
 */
final class JsonTranscoder {
    private final AvroLayout layout;
    private final ValueFormatter out;
    final BinaryDecoder in;
    private long left;
    private int recordStart;
    private byte[] bytes = new byte[SliceBuffer.PADDING];

    JsonTranscoder(AvroLayout layout, DataBlock block, ValueFormatter out) {
        this.layout = layout;
        this.out = out;
        this.in = DecoderFactory.get().binaryDecoder(block.bytes(), block.from(), block.length(), null);
        this.left = block.records();
    }

    boolean hasNext() {
        return left > 0;
    }

    /** Writes the next record and a line break. An error fails the file, since the next record cannot be found. */
    void writeNext() throws BadFileException {
        recordStart = out.length();
        try {
            write(layout.top(), 0);
            if (--left == 0 && !in.isEnd()) {
                throw ContainerFileReader.corrupt("a block is longer than its records");
            }
        } catch (BadFileException e) {
            throw e;
        } catch (BadValueException e) {
            throw new BadFileException(String.valueOf(e.getMessage()));
        } catch (IOException | RuntimeException e) {
            throw ContainerFileReader.corrupt("a record does not fit the file's schema");
        }
        out.symbol('\n');
    }

    /** Writes the next value, a field of the top-level record, for a caller that reads the other fields from {@link #in}. */
    void writeField(CompiledSchema field) throws IOException {
        recordStart = out.length();
        write(field, 1);
    }

    private void write(CompiledSchema node, int depth) throws IOException {
        checkLimits(depth);
        switch (node.type) {
            case NULL -> out.ascii("null");
            case BOOLEAN -> out.ascii(in.readBoolean() ? "true" : "false");
            case INT -> writeNumber(in.readInt(), node.logical);
            case LONG -> writeNumber(in.readLong(), node.logical);
            case FLOAT -> out.real(in.readFloat(), true);
            case DOUBLE -> out.real(in.readDouble(), true);
            case STRING -> writeString();
            case ENUM -> writeFragment(node.jsonFragments[in.readEnum()]);
            case BYTES -> writeBytes(readBytes(in.readLong()), node.logical);
            case FIXED -> writeBytes(readBytes(node.schema.getFixedSize()), node.logical);
            case UNION -> write(node.children[in.readIndex()], depth);
            case RECORD -> writeRecord(node, depth + 1);
            case ARRAY -> writeItems(node.children[0], false, depth + 1);
            case MAP -> writeItems(node.children[0], true, depth + 1);
        }
    }

    /** Enforces the size and depth limits, since a few bytes can encode endless nulls or endless nesting. */
    private void checkLimits(int depth) throws BadFileException {
        FormatSettings limits = layout.settings();
        if (depth > limits.maxNesting()) {
            throw new BadFileException(
                    "An Avro record nests deeper than the limit of " + limits.maxNesting() + ". Flatten it.");
        }
        if (out.length() - recordStart > limits.maxRecordBytes()) {
            throw new BadFileException("An Avro record is longer than the limit of " + limits.maxRecordBytes()
                    + " bytes as JSON. Split it up.");
        }
    }

    private void writeRecord(CompiledSchema record, int depth) throws IOException {
        out.symbol('{');
        for (int field = 0; field < record.children.length; field++) {
            writeFragment(record.jsonFragments[field]);
            write(record.children[field], depth);
        }
        out.symbol('}');
    }

    private void writeFragment(byte[] fragment) {
        out.raw(fragment, 0, fragment.length);
    }

    private void writeItems(CompiledSchema item, boolean keyed, int depth) throws IOException {
        out.symbol(keyed ? '{' : '[');
        int start = out.length();
        for (long count = ContainerFileReader.itemCount(in);
                count > 0;
                count = count > 1 ? count - 1 : ContainerFileReader.itemCount(in)) {
            if (out.length() > start) {
                out.symbol(',');
            }
            if (keyed) {
                writeString();
                out.symbol(':');
            }
            write(item, depth);
        }
        out.symbol(keyed ? '}' : ']');
    }

    private void writeNumber(long number, LogicalTypeInfo logical) {
        if (logical.kind() == LogicalTypeInfo.Kind.INTEGER) {
            out.whole(number);
            return;
        }
        out.symbol('"');
        switch (logical.kind()) {
            case DATE -> out.date(number);
            case TIME -> out.time(number, logical.unitsPerSecond());
            default ->
                out.timestamp(number, logical.unitsPerSecond(), logical.kind() == LogicalTypeInfo.Kind.UTC_TIMESTAMP);
        }
        out.symbol('"');
    }

    /** Invalid UTF-8 is left for the JSON reader to reject, unless it is to be replaced. */
    private void writeString() throws IOException {
        int length = readBytes(in.readLong());
        if (layout.strings().replaceInvalid()) {
            out.quoted(new String(bytes, 0, length, UTF_8));
        } else {
            out.quoted(bytes, 0, length);
        }
    }

    private void writeBytes(int length, LogicalTypeInfo logical) throws IOException {
        switch (logical.kind()) {
            case DECIMAL -> out.decimal(bytes, 0, length, logical.scale());
            case BIG_DECIMAL -> writeBigDecimal(length);
            case INTERVAL ->
                out.ascii("{\"months\":" + unsigned(0) + ",\"days\":" + unsigned(1) + ",\"milliseconds\":" + unsigned(2)
                        + "}");
            default -> {
                out.symbol('"');
                if (logical.kind() == LogicalTypeInfo.Kind.UUID) {
                    out.uuid(bytes, 0);
                } else {
                    out.hex(bytes, 0, length);
                }
                out.symbol('"');
            }
        }
    }

    /** Writes a big-decimal, whose bytes are themselves Avro: the unscaled value as bytes, then the scale. */
    private void writeBigDecimal(int length) throws IOException {
        BinaryDecoder parts = DecoderFactory.get().binaryDecoder(bytes, 0, length, null);
        int digitBytes = parts.readInt();
        int from = length - parts.inputStream().available();
        parts.skipFixed(digitBytes);
        out.decimal(bytes, from, from + digitBytes, parts.readInt());
    }

    private long unsigned(int index) {
        return Integer.toUnsignedLong(Bytes.getInt(bytes, index * Integer.BYTES));
    }

    private int readBytes(long length) throws IOException {
        if (length < 0 || length > in.inputStream().available()) {
            throw ContainerFileReader.corrupt("a value is longer than its block");
        }
        bytes = Bytes.withCapacity(bytes, (int) length);
        in.readFixed(bytes, 0, (int) length);
        return (int) length;
    }
}
