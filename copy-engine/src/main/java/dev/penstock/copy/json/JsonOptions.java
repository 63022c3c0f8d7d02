package dev.penstock.copy.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.penstock.copy.format.FormatSettings;
import dev.penstock.expressions.names.Options;
import java.util.List;

/**
 * The options and limits for parsing a JSON document.
 *
 * @param replaceInvalid whether half of a surrogate pair reads as U+FFFD
 * @param trimSpace like {@code nullTexts} (NULL_IF), applies only to fields that are matched by name
 */
record JsonOptions(
        boolean stripNulls,
        boolean allowDuplicate,
        boolean octal,
        boolean multiLine,
        boolean replaceInvalid,
        boolean trimSpace,
        List<byte[]> nullTexts,
        int maxRecordBytes,
        int maxNesting) {
    static JsonOptions read(Options options, FormatSettings settings, boolean replaceInvalid) {
        List<String> nullIf =
                options.texts("NULL_IF").orElse(settings.snowflakeDefaults() ? List.of("\\N") : List.of());
        return new JsonOptions(
                options.flag("STRIP_NULL_VALUES").orElse(false),
                options.flag("ALLOW_DUPLICATE").orElse(false),
                options.flag("ENABLE_OCTAL").orElse(false),
                options.flag("MULTI_LINE").orElse(true),
                replaceInvalid,
                options.flag("TRIM_SPACE").orElse(false),
                nullIf.stream().map(text -> text.getBytes(UTF_8)).toList(),
                settings.maxRecordBytes(),
                settings.maxNesting());
    }
}
