package dev.penstock.copy.parquet;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.penstock.copy.typed.DecodedValues;
import dev.penstock.copy.typed.LogicalTypeInfo;
import dev.penstock.copy.typed.LogicalTypeInfo.Kind;
import dev.penstock.copy.typed.PhysicalValues;
import dev.penstock.copy.typed.TypedCopy;
import dev.penstock.copy.typed.ValueFormatter;
import dev.penstock.expressions.text.BadValueException;
import dev.penstock.expressions.text.JsonText;
import dev.penstock.store.types.ColumnType;
import java.util.Arrays;
import java.util.UUID;

/** Writes a Parquet primitive value as plain text or JSON. Throws {@link BadValueException} if it is invalid or out of range. */
final class ScalarWriter {
    private final ValueFormatter out;
    private final boolean replaceInvalid;
    private final ColumnType destination;

    /** The destination is the type that the text will be converted to. */
    ScalarWriter(ValueFormatter out, boolean replaceInvalid, ColumnType destination) {
        this.out = out;
        this.replaceInvalid = replaceInvalid;
        this.destination = destination;
    }

    void write(ColumnReader column, int entry, boolean json) {
        DecodedValues values = column.values();
        LogicalTypeInfo logicalType = column.leaf().logicalType();
        Kind kind = kindOf(logicalType);
        switch (kind) {
            case BOOLEAN -> out.ascii(values.numbers[entry] != 0 ? "true" : "false");
            case INTEGER -> out.whole(values.numbers[entry]);
            case UNSIGNED ->
                out.ascii(Long.toUnsignedString(PhysicalValues.unsigned(logicalType, values.numbers[entry])));
            case FLOAT16, FLOAT, DOUBLE -> out.real(PhysicalValues.real(kind, values, entry), json);
            case DECIMAL -> {
                if (column.leaf().holdsBytes()) {
                    out.decimal(values.arrays[entry], values.starts[entry], values.ends[entry], logicalType.scale());
                } else {
                    out.decimal(values.numbers[entry], logicalType.scale());
                }
            }
            case STRING, BYTES_AS_TEXT, JSON -> string(values, entry, kind, json);
            default -> {
                quoteIf(json);
                asciiString(values, entry, kind, logicalType.unitsPerSecond());
                quoteIf(json);
            }
        }
    }

    private Kind kindOf(LogicalTypeInfo logicalType) {
        boolean hasOwnBytes = logicalType.kind() == Kind.BYTES_AS_TEXT || logicalType.kind() == Kind.UUID;
        return hasOwnBytes && destination instanceof ColumnType.Binary ? Kind.BINARY : logicalType.kind();
    }

    private void asciiString(DecodedValues values, int entry, Kind kind, long unitsPerSecond) {
        switch (kind) {
            case DATE -> out.date(values.numbers[entry]);
            case TIME -> out.time(values.numbers[entry], unitsPerSecond);
            case LOCAL_TIMESTAMP, UTC_TIMESTAMP ->
                out.timestamp(values.numbers[entry], unitsPerSecond, kind == Kind.UTC_TIMESTAMP);
            case INT96 -> int96(values, entry);
            case UUID -> out.uuid(values.arrays[entry], values.starts[entry]);
            default -> out.hex(values.arrays[entry], values.starts[entry], values.ends[entry]);
        }
    }

    /** Rejects years outside 1 to 9999, where writers overflow and the stored date is not the intended one. */
    private void int96(DecodedValues values, int entry) {
        long day = PhysicalValues.int96EpochDay(values, entry);
        if (day < TypedCopy.FIRST_DAY || day > TypedCopy.LAST_DAY) {
            throw new BadValueException(
                    "100035",
                    "22008",
                    "An INT96 timestamp is out of range: it is not in the years 1 to 9999. Correct it where the file is written.");
        }
        out.timestampOfDay(day, PhysicalValues.int96NanosecondOfDay(values, entry), true);
    }

    private void string(DecodedValues values, int entry, Kind kind, boolean json) {
        byte[] bytes = values.arrays[entry];
        int from = values.starts[entry];
        int to = values.ends[entry];
        if (!values.isUtf8(entry)) {
            if (!replaceInvalid) {
                throw invalid(BadValueException.quote(bytes, from, to), kind);
            }
            byte[] repaired = new String(bytes, from, to - from, UTF_8).getBytes(UTF_8);
            bytes = Arrays.copyOf(repaired, repaired.length + ByteCursor.PADDING);
            from = 0;
            to = repaired.length;
        }
        if (!json) {
            out.raw(bytes, from, to);
        } else if (kind == Kind.JSON) {
            byte[] compact = JsonText.normalize(bytes, from, to, JsonText.Kind.ANY);
            out.raw(compact, 0, compact.length);
        } else {
            out.quoted(bytes, from, to);
        }
    }

    private void quoteIf(boolean json) {
        if (json) {
            out.symbol('"');
        }
    }

    private static BadValueException invalid(String quoted, Kind kind) {
        return new BadValueException(
                "100144",
                "22000",
                "Invalid UTF8 detected in string " + quoted + ". Set "
                        + (kind == Kind.BYTES_AS_TEXT ? "BINARY_AS_TEXT = FALSE if it is not text, or " : "")
                        + "REPLACE_INVALID_CHARACTERS = TRUE.");
    }
}
