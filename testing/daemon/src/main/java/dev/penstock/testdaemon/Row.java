package dev.penstock.testdaemon;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;

/** One row of a result, as the SQL API spells it. NULL is the empty text. */
public record Row(List<String> texts) {
    static Row of(JsonNode values) {
        return new Row(values.valueStream().map(value -> value.asText("")).toList());
    }

    /** Columns count from 0. */
    public String text(int column) {
        return texts.get(column);
    }

    public long number(int column) {
        return Long.parseLong(text(column));
    }
}
