package dev.penstock.cli;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.util.MinimalPrettyPrinter;
import dev.penstock.cli.text.Printable;
import dev.penstock.query.rows.ResultColumn;
import dev.penstock.query.rows.Rows;
import dev.penstock.store.types.ColumnType;
import java.io.FilterWriter;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Prints a result as a JSON array with one object per row, each on its own line. Numbers keep all their digits. */
final class JsonOutput {
    private JsonOutput() {}

    static void print(Rows rows, PrintWriter out) throws IOException {
        try (JsonGenerator json = new JsonFactory().createGenerator(printable(out))) {
            json.disable(JsonGenerator.Feature.AUTO_CLOSE_TARGET);
            // A result that fails half way must not look complete.
            json.disable(JsonGenerator.Feature.AUTO_CLOSE_JSON_CONTENT);
            json.setPrettyPrinter(new MinimalPrettyPrinter() {
                @Override
                public void writeArrayValueSeparator(JsonGenerator generator) throws IOException {
                    generator.writeRaw(",\n ");
                }
            });
            List<String> keys = distinctKeys(rows.columns());
            json.writeStartArray();
            for (List<@Nullable Object> row = rows.next(); row != null; row = rows.next()) {
                json.writeStartObject();
                for (int column = 0; column < row.size(); column++) {
                    json.writeFieldName(keys.get(column));
                    write(rows.columns().get(column).type(), row.get(column), json);
                }
                json.writeEndObject();
            }
            json.writeEndArray();
        }
        out.println();
    }

    /** Escapes terminal control characters in Jackson's output, since Jackson cannot escape inside a raw VARIANT. */
    private static Writer printable(Writer target) {
        return new FilterWriter(target) {
            @Override
            public void write(char[] text, int offset, int length) throws IOException {
                out.write(Printable.json(new String(text, offset, length)));
            }
        };
    }

    /** Adds a suffix to duplicate column names, since most JSON readers keep only one of two equal keys. */
    private static List<String> distinctKeys(List<ResultColumn> columns) {
        Set<String> keys = new LinkedHashSet<>();
        for (ResultColumn column : columns) {
            String key = column.name();
            for (int repeat = 2; !keys.add(key); repeat++) {
                key = column.name() + "_" + repeat;
            }
        }
        return List.copyOf(keys);
    }

    private static void write(ColumnType type, @Nullable Object value, JsonGenerator json) throws IOException {
        if (value == null) {
            json.writeNull();
        } else if (value instanceof Double number && !Double.isFinite(number)) {
            json.writeString(number.toString());
        } else if (ValueText.isNumber(type) || type instanceof ColumnType.Bool || type instanceof ColumnType.Json) {
            json.writeRawValue(ValueText.of(value));
        } else {
            json.writeString(ValueText.of(value));
        }
    }
}
