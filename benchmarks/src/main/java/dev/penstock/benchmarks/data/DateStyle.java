package dev.penstock.benchmarks.data;

/** How timestamps are written, in Snowflake's elements and in those of C. Both are empty for ISO 8601. */
public record DateStyle(String snowflake, String strptime) {
    public static final DateStyle ISO = new DateStyle("", "");
}
