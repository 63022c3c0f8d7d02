package dev.penstock.store.types;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;

/** The type of a column. Each {@code toString} is the type's SQL spelling; the JSON names are part of the format. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
@JsonSubTypes({
    @JsonSubTypes.Type(value = ColumnType.Whole.class, name = "whole"),
    @JsonSubTypes.Type(value = ColumnType.Decimal.class, name = "decimal"),
    @JsonSubTypes.Type(value = ColumnType.Real.class, name = "real"),
    @JsonSubTypes.Type(value = ColumnType.Bool.class, name = "bool"),
    @JsonSubTypes.Type(value = ColumnType.Binary.class, name = "binary"),
    @JsonSubTypes.Type(value = ColumnType.Text.class, name = "text"),
    @JsonSubTypes.Type(value = ColumnType.Date.class, name = "date"),
    @JsonSubTypes.Type(value = ColumnType.Time.class, name = "time"),
    @JsonSubTypes.Type(value = ColumnType.Timestamp.class, name = "timestamp"),
    @JsonSubTypes.Type(value = ColumnType.TimestampTz.class, name = "timestamp_tz"),
    @JsonSubTypes.Type(value = ColumnType.Json.class, name = "json")
})
public sealed interface ColumnType {
    /** Times and timestamps up to this precision count microseconds; finer ones count nanoseconds. */
    int MICROSECONDS = 6;

    /** An integer of at most {@code precision} digits, stored as an int64. */
    record Whole(int precision) implements ColumnType {
        public static final Whole INT = new Whole(19);

        @Override
        public String toString() {
            return equals(INT) ? "INT" : "NUMBER(" + precision + ",0)";
        }
    }

    /** A decimal128. */
    record Decimal(int precision, int scale) implements ColumnType {
        @Override
        public String toString() {
            return "NUMBER(" + precision + "," + scale + ")";
        }
    }

    /** A float64. */
    record Real() implements ColumnType {
        @Override
        public String toString() {
            return "FLOAT";
        }
    }

    record Bool() implements ColumnType {
        @Override
        public String toString() {
            return "BOOLEAN";
        }
    }

    record Binary(int maxBytes) implements ColumnType {
        public static final Binary BINARY = new Binary(8_388_608);

        @Override
        public String toString() {
            return "BINARY(" + maxBytes + ")";
        }
    }

    record Text(int maxCharacters) implements ColumnType {
        public static final Text VARCHAR = new Text(16_777_216);

        @Override
        public String toString() {
            return "VARCHAR(" + maxCharacters + ")";
        }
    }

    /** Days since 1970, as an int32. */
    record Date() implements ColumnType {
        @Override
        public String toString() {
            return "DATE";
        }
    }

    /** Time since midnight, as an int64. */
    record Time(int precision) implements ColumnType {
        public boolean countsNanoseconds() {
            return precision > MICROSECONDS;
        }

        @Override
        public String toString() {
            return "TIME(" + precision + ")";
        }
    }

    /** Time since 1970, as an int64: in UTC if zoned, otherwise on the wall clock. */
    record Timestamp(int precision, boolean zoned) implements ColumnType {
        public boolean countsNanoseconds() {
            return precision > MICROSECONDS;
        }

        @Override
        public String toString() {
            return (zoned ? "TIMESTAMP_LTZ(" : "TIMESTAMP_NTZ(") + precision + ")";
        }
    }

    /** An instant, counted as a zoned {@link Timestamp} is, together with its own offset from UTC. */
    record TimestampTz(int precision) implements ColumnType {
        /** The type of the instant without its offset. */
        public Timestamp instantType() {
            return new Timestamp(precision, true);
        }

        @Override
        public String toString() {
            return "TIMESTAMP_TZ(" + precision + ")";
        }
    }

    /** JSON text. */
    record Json(Kind kind) implements ColumnType {
        public enum Kind {
            VARIANT,
            OBJECT,
            ARRAY
        }

        @Override
        public String toString() {
            return kind.name();
        }
    }
}
