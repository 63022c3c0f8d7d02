package dev.penstock.service.statements.session;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.penstock.store.types.ColumnType;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A column's type as Snowflake reports it to clients. Times and timestamps report their precision as the scale. */
public record SnowflakeType(
        String name,
        @Nullable Integer precision,
        @Nullable Integer scale,
        @Nullable Integer length) {
    private static final int MAX_BYTES_PER_CHARACTER = 4;

    public static SnowflakeType of(ColumnType type) {
        if (type instanceof ColumnType.Whole whole) {
            return new SnowflakeType("fixed", whole.precision(), 0, null);
        }
        if (type instanceof ColumnType.Decimal decimal) {
            return new SnowflakeType("fixed", decimal.precision(), decimal.scale(), null);
        }
        if (type instanceof ColumnType.Text text) {
            return new SnowflakeType("text", null, null, text.maxCharacters());
        }
        if (type instanceof ColumnType.Binary binary) {
            return new SnowflakeType("binary", null, null, binary.maxBytes());
        }
        if (type instanceof ColumnType.Time time) {
            return new SnowflakeType("time", 0, time.precision(), null);
        }
        if (type instanceof ColumnType.TimestampTz timestamp) {
            return new SnowflakeType("timestamp_tz", 0, timestamp.precision(), null);
        }
        if (type instanceof ColumnType.Timestamp timestamp) {
            return new SnowflakeType(
                    timestamp.zoned() ? "timestamp_ltz" : "timestamp_ntz", 0, timestamp.precision(), null);
        }
        return new SnowflakeType(
                type instanceof ColumnType.Real ? "real" : type.toString().toLowerCase(Locale.ROOT), null, null, null);
    }

    public @Nullable Long byteLength() {
        return length == null
                ? null
                : Long.valueOf((long) length * (name.equals("text") ? MAX_BYTES_PER_CHARACTER : 1));
    }

    /** The {@code data_type} of SHOW COLUMNS. */
    public String json(boolean nullable) {
        ObjectNode json = JsonNodeFactory.instance.objectNode().put("type", name.toUpperCase(Locale.ROOT));
        if (precision != null) {
            json.put("precision", precision).put("scale", scale);
        }
        if (length != null) {
            json.put("length", length).put("byteLength", byteLength()).put("fixed", false);
        }
        return json.put("nullable", nullable).toString();
    }
}
