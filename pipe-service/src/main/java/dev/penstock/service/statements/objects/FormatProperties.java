package dev.penstock.service.statements.objects;

import dev.penstock.expressions.names.Options;
import dev.penstock.sql.parser.SqlText;
import dev.penstock.sql.tree.Option;
import dev.penstock.sql.tree.OptionValue;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** A file format as DESC shows it: each option with its stated value or its default. */
final class FormatProperties {
    static final String PARENT = "STAGE_FILE_FORMAT";

    /** An option of the types that {@code types} names. Where Penstock's default is AUTO, the file decides. */
    private record Known(String types, String name, String snowflake, String penstock) {
        Known(String types, String name, String both) {
            this(types, name, both, both);
        }

        String valueType() {
            if (snowflake.matches("true|false")) {
                return "Boolean";
            }
            return snowflake.equals("0") ? "Integer" : snowflake.startsWith("[") ? "List" : "String";
        }
    }

    private static final List<Known> KNOWN = List.of(
            new Known("CSV", "RECORD_DELIMITER", "\\n"),
            new Known("CSV", "FIELD_DELIMITER", ","),
            new Known("CSV", "SKIP_HEADER", "0"),
            new Known("CSV", "PARSE_HEADER", "false"),
            new Known("CSV JSON", "DATE_FORMAT", "AUTO"),
            new Known("CSV JSON", "TIME_FORMAT", "AUTO"),
            new Known("CSV JSON", "TIMESTAMP_FORMAT", "AUTO"),
            new Known("CSV JSON", "BINARY_FORMAT", "HEX"),
            new Known("CSV", "ESCAPE", "NONE"),
            new Known("CSV", "ESCAPE_UNENCLOSED_FIELD", "\\\\", "NONE"),
            new Known("CSV", "DECODE_ESCAPES", "false", "AUTO"),
            new Known("CSV JSON AVRO PARQUET", "TRIM_SPACE", "false"),
            new Known("CSV", "FIELD_OPTIONALLY_ENCLOSED_BY", "NONE", "\""),
            new Known("CSV", "NULL_IF", Property.jsonArray(List.of("\\N"))),
            new Known("CSV JSON AVRO PARQUET XML", "COMPRESSION", "AUTO"),
            new Known("CSV", "ERROR_ON_COLUMN_COUNT_MISMATCH", "true"),
            new Known("CSV", "SKIP_BLANK_LINES", "false", "AUTO"),
            new Known("CSV JSON AVRO PARQUET XML", "REPLACE_INVALID_CHARACTERS", "false"),
            new Known("CSV", "EMPTY_FIELD_AS_NULL", "true"),
            new Known("CSV JSON XML", "SKIP_BYTE_ORDER_MARK", "true"),
            new Known("CSV", "ENCODING", "UTF8"),
            new Known("CSV JSON", "MULTI_LINE", "true"),
            new Known("JSON", "STRIP_OUTER_ARRAY", "false", "AUTO"),
            new Known("JSON", "STRIP_NULL_VALUES", "false"),
            new Known("JSON", "ALLOW_DUPLICATE", "false"),
            new Known("PARQUET", "BINARY_AS_TEXT", "true"),
            new Known("PARQUET", "USE_LOGICAL_TYPE", "false", "true"),
            new Known("XML", "PRESERVE_SPACE", "false"),
            new Known("XML", "STRIP_OUTER_ELEMENT", "false"),
            new Known("XML", "DISABLE_AUTO_CONVERT", "false"));

    private FormatProperties() {}

    static String type(List<Option> stated) {
        return new Options(stated, "").text("TYPE").orElse("CSV").toUpperCase(Locale.ROOT);
    }

    static List<Property> of(List<Option> stated, boolean snowflakeDefaults) {
        Options options = new Options(stated, "");
        String type = type(stated);
        Map<String, Property> properties = new LinkedHashMap<>();
        properties.put("TYPE", new Property(PARENT, "TYPE", "String", type, "CSV"));
        for (Known known : KNOWN) {
            if (known.types().contains(type)) {
                String byDefault = snowflakeDefaults ? known.snowflake() : known.penstock();
                String value = value(options, known.name(), known.valueType()).orElse(byDefault);
                properties.put(known.name(), new Property(PARENT, known.name(), known.valueType(), value, byDefault));
            }
        }
        for (Option option : stated) {
            String valueType = option.value() instanceof OptionValue.Values ? "List" : "String";
            properties.computeIfAbsent(
                    option.name(),
                    name -> new Property(
                            PARENT,
                            name,
                            valueType,
                            value(options, name, valueType).orElseThrow(),
                            ""));
        }
        return List.copyOf(properties.values());
    }

    private static Optional<String> value(Options options, String name, String valueType) {
        return switch (valueType) {
            case "List" -> options.texts(name).map(Property::jsonArray);
            case "Boolean" -> options.flag(name).map(String::valueOf);
            default -> options.text(name).map(FormatProperties::visible);
        };
    }

    /** Spells tabs and line ends as a statement would. */
    private static String visible(String text) {
        String literal = SqlText.literal(text);
        return literal.substring(1, literal.length() - 1).replace("''", "'");
    }
}
