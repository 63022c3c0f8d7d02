package dev.penstock.copy.avro;

import dev.penstock.copy.format.FormatSettings;
import dev.penstock.copy.format.RecordShape;
import dev.penstock.copy.format.Records;
import dev.penstock.copy.json.JsonLines;
import dev.penstock.copy.typed.StringOptions;
import dev.penstock.copy.typed.ValueFormatter;

/** The schema and options needed to decode the blocks of one Avro file. */
record AvroLayout(CompiledSchema top, RecordShape shape, StringOptions strings, FormatSettings settings) {
    /** Parses the lines that {@link JsonTranscoder} wrote, up to {@code end}. */
    Records parse(ValueFormatter json, int end, JsonLines.Windows windows) {
        // A trailing zero byte lets the JSON reader parse the lines in place, without a copy.
        json.truncate(end);
        json.symbol('\0');
        return JsonLines.records(json.bytes(), end, shape, settings, strings.trimSpace(), strings.nullIf(), windows);
    }
}
