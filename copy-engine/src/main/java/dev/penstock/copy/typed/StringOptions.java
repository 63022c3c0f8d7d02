package dev.penstock.copy.typed;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.penstock.copy.format.FormatSettings;
import dev.penstock.copy.format.RecordShape;
import dev.penstock.copy.format.Selector;
import dev.penstock.expressions.names.Options;
import java.util.List;

/** What becomes of a typed file's strings. TRIM_SPACE and NULL_IF apply to the fields that are found by name. */
public record StringOptions(boolean trimSpace, List<byte[]> nullIf, boolean replaceInvalid) {
    public static StringOptions read(Options options, FormatSettings settings) {
        List<String> nullIf =
                options.texts("NULL_IF").orElse(settings.snowflakeDefaults() ? List.of("\\N") : List.of());
        return new StringOptions(
                options.flag("TRIM_SPACE").orElse(false),
                nullIf.stream().map(text -> text.getBytes(UTF_8)).toList(),
                options.flag("REPLACE_INVALID_CHARACTERS").orElse(false));
    }

    /** Whether a field's valid strings may load as anything but themselves. */
    public boolean mayChange(RecordShape.Field field) {
        return field.selector() instanceof Selector.Named && (trimSpace || !nullIf.isEmpty());
    }
}
