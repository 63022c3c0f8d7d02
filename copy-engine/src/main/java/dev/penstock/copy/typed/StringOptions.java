package dev.penstock.copy.typed;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.penstock.copy.format.FormatSettings;
import dev.penstock.copy.format.RecordShape;
import dev.penstock.copy.format.Selector;
import dev.penstock.expressions.names.Options;
import java.util.List;

/** The string options of Avro and Parquet. TRIM_SPACE and NULL_IF apply only to fields that are matched by name. */
public record StringOptions(boolean trimSpace, List<byte[]> nullIf, boolean replaceInvalid) {
    public static StringOptions read(Options options, FormatSettings settings) {
        List<String> nullIf =
                options.texts("NULL_IF").orElse(settings.snowflakeDefaults() ? List.of("\\N") : List.of());
        return new StringOptions(
                options.flag("TRIM_SPACE").orElse(false),
                nullIf.stream().map(text -> text.getBytes(UTF_8)).toList(),
                options.flag("REPLACE_INVALID_CHARACTERS").orElse(false));
    }

    /** Whether TRIM_SPACE or NULL_IF may change this field's values. */
    public boolean mayChange(RecordShape.Field field) {
        return field.selector() instanceof Selector.Named && (trimSpace || !nullIf.isEmpty());
    }
}
