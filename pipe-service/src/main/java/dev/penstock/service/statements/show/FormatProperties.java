package dev.penstock.service.statements.show;

import dev.penstock.expressions.names.Options;
import dev.penstock.sql.parser.SqlText;
import dev.penstock.sql.tree.Option;
import dev.penstock.sql.tree.OptionValue;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** Lists a file format's options for DESCRIBE, each with its value and its default. */
final class FormatProperties {
    static final String PARENT = "STAGE_FILE_FORMAT";

    /**
     * An option, the format types that it applies to, and its defaults in Snowflake and in Penstock. AUTO means
     * detected from the file.
     */
    private record KnownOption(String types, String name, String snowflake, String penstock) {
        KnownOption(String types, String name, String both) {
            this(types, name, both, both);
        }

        String valueType() {
            if (snowflake.matches("true|false")) {
                return "Boolean";
            }
            return snowflake.equals("0") ? "Integer" : snowflake.startsWith("[") ? "List" : "String";
        }
    }

    private static final List<KnownOption> KNOWN_OPTIONS = List.of(
            new KnownOption("CSV", "RECORD_DELIMITER", "\\n"),
            new KnownOption("CSV", "FIELD_DELIMITER", ","),
            new KnownOption("CSV", "SKIP_HEADER", "0"),
            new KnownOption("CSV", "PARSE_HEADER", "false"),
            new KnownOption("CSV JSON", "DATE_FORMAT", "AUTO"),
            new KnownOption("CSV JSON", "TIME_FORMAT", "AUTO"),
            new KnownOption("CSV JSON", "TIMESTAMP_FORMAT", "AUTO"),
            new KnownOption("CSV JSON", "BINARY_FORMAT", "HEX"),
            new KnownOption("CSV", "ESCAPE", "NONE"),
            new KnownOption("CSV", "ESCAPE_UNENCLOSED_FIELD", "\\\\", "NONE"),
            new KnownOption("CSV", "DECODE_ESCAPES", "false", "AUTO"),
            new KnownOption("CSV JSON AVRO PARQUET", "TRIM_SPACE", "false"),
            new KnownOption("CSV", "FIELD_OPTIONALLY_ENCLOSED_BY", "NONE", "\""),
            new KnownOption("CSV", "NULL_IF", Property.jsonArray(List.of("\\N"))),
            new KnownOption("CSV JSON AVRO PARQUET XML", "COMPRESSION", "AUTO"),
            new KnownOption("CSV", "ERROR_ON_COLUMN_COUNT_MISMATCH", "true"),
            new KnownOption("CSV", "SKIP_BLANK_LINES", "false", "AUTO"),
            new KnownOption("CSV JSON AVRO PARQUET XML", "REPLACE_INVALID_CHARACTERS", "false"),
            new KnownOption("CSV", "EMPTY_FIELD_AS_NULL", "true"),
            new KnownOption("CSV JSON XML", "SKIP_BYTE_ORDER_MARK", "true"),
            new KnownOption("CSV", "ENCODING", "UTF8"),
            new KnownOption("CSV JSON", "MULTI_LINE", "true"),
            new KnownOption("JSON", "STRIP_OUTER_ARRAY", "false", "AUTO"),
            new KnownOption("JSON", "STRIP_NULL_VALUES", "false"),
            new KnownOption("JSON", "ALLOW_DUPLICATE", "false"),
            new KnownOption("PARQUET", "BINARY_AS_TEXT", "true"),
            new KnownOption("PARQUET", "USE_LOGICAL_TYPE", "false", "true"),
            new KnownOption("XML", "PRESERVE_SPACE", "false"),
            new KnownOption("XML", "STRIP_OUTER_ELEMENT", "false"),
            new KnownOption("XML", "DISABLE_AUTO_CONVERT", "false"));

    private FormatProperties() {}

    static String type(List<Option> stated) {
        return new Options(stated, "").text("TYPE").orElse("CSV").toUpperCase(Locale.ROOT);
    }

    static List<Property> of(List<Option> stated, boolean snowflakeDefaults) {
        Options options = new Options(stated, "");
        String type = type(stated);
        Map<String, Property> properties = new LinkedHashMap<>();
        properties.put("TYPE", new Property(PARENT, "TYPE", "String", type, "CSV"));
        for (KnownOption known : KNOWN_OPTIONS) {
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
            default -> options.text(name).map(FormatProperties::escaped);
        };
    }

    /** Escapes tabs and line breaks as a SQL literal would. */
    private static String escaped(String text) {
        String literal = SqlText.literal(text);
        return literal.substring(1, literal.length() - 1).replace("''", "'");
    }
}
