package dev.penstock.service.api.wire;

import com.fasterxml.jackson.databind.JsonNode;
import dev.penstock.sql.tree.Expression;
import dev.penstock.sql.tree.Position;
import dev.penstock.sql.tree.Relation;
import dev.penstock.sql.tree.TypeName;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The values bound to one placeholder of a statement.
 *
 * @param texts one value, or one for each row of a batch, as text that a cast to the type can parse
 */
record Binding(int number, Type type, List<@Nullable String> texts) {
    private static final Position NOWHERE = Relation.Batch.NOWHERE;
    private static final int MAX_DIGITS = 38;
    private static final BigInteger NANOSECONDS_PER_SECOND = BigInteger.TEN.pow(9);
    private static final Pattern NUMBER = Pattern.compile("[+-]?[0-9.]{1,100}([eE][+-]?[0-9]{1,3})?");
    private static final Pattern NANOSECONDS = Pattern.compile("\\.[0-9]{7}");

    /** A bound timestamp: epoch nanoseconds, and for a TIMESTAMP_TZ, its offset after a space. */
    private static final Pattern EPOCH_NANOS = Pattern.compile("(-?[0-9]{1,25})( [0-9]{1,4})?");

    /** The bind types of the protocol. JDBC sends a NULL as ANY. */
    enum Type {
        TEXT,
        FIXED,
        REAL,
        BOOLEAN,
        BINARY,
        VARIANT,
        DATE,
        TIME,
        TIMESTAMP_NTZ,
        TIMESTAMP_LTZ,
        TIMESTAMP_TZ,
        ANY
    }

    static Binding parse(int number, JsonNode stated) {
        if (!stated.path("type").isTextual()) {
            throw new IllegalArgumentException("Bind variable " + number
                    + " is not set. Bindings are named from \"1\" up, and each has a type and a value.");
        }
        Type type = Stream.of(Type.values())
                .filter(known ->
                        known.name().equalsIgnoreCase(stated.path("type").asText()))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException(
                        "The type of bind variable " + number + " is none of " + List.of(Type.values()) + "."));
        JsonNode values = stated.path("value");
        List<@Nullable String> texts = new ArrayList<>();
        try {
            for (JsonNode value : values.isArray() ? values : List.of(values)) {
                if (value.isContainerNode() || value.isFloatingPointNumber()) {
                    throw new IllegalArgumentException(
                            "The value of bind variable " + number + " must be sent as a string.");
                }
                texts.add(value.isNull() || value.isMissingNode() ? null : toCastableText(type, value.asText()));
            }
        } catch (NumberFormatException | ArithmeticException | DateTimeException e) {
            throw new IllegalArgumentException("The value of bind variable " + number + " is not a valid " + type
                    + ". Dates are bound as milliseconds, times and timestamps as nanoseconds; or bind them as TEXT.");
        }
        return new Binding(number, type, texts);
    }

    Expression constant() {
        String text = texts.get(0);
        if (text == null) {
            return new Expression.NullLiteral();
        }
        return type == Type.FIXED
                ? new Expression.NumberLiteral(new BigDecimal(text))
                : castToType(new Expression.TextLiteral(text));
    }

    Expression column() {
        return nonNullTexts().findAny().isEmpty()
                ? new Expression.NullLiteral()
                : castToType(new Expression.Column(null, Relation.Batch.columnName(number), NOWHERE));
    }

    /** One row's value of a batch, as if it were bound alone. */
    Binding row(int index) {
        return new Binding(number, type, texts.subList(index, index + 1));
    }

    /** Whether the batch's numbers differ in scale, so that one column type would pad some with zeros. */
    boolean mixesScales() {
        return type == Type.FIXED
                && nonNullTexts()
                                .map(text -> Math.max(0, new BigDecimal(text).scale()))
                                .distinct()
                                .count()
                        > 1;
    }

    /** Leaves the values out, since they may be secrets. */
    @Override
    public String toString() {
        return "Binding " + number;
    }

    private Expression castToType(Expression text) {
        return switch (type) {
            case TEXT, ANY -> text;
            case FIXED -> castToNumber(text);
            case REAL, BOOLEAN, BINARY, DATE -> cast(text, type.name());
            case VARIANT -> new Expression.Call("PARSE_JSON", List.of(text), NOWHERE);
            // Nanosecond timestamps cover only 1677 to 2262, so use them only if a value needs them.
            case TIME, TIMESTAMP_NTZ, TIMESTAMP_LTZ, TIMESTAMP_TZ ->
                cast(text, type.name(), nonNullTexts().anyMatch(NANOSECONDS.asPredicate()) ? 9 : 6);
        };
    }

    /** Casts to the narrowest NUMBER that holds every value of the batch. */
    private Expression castToNumber(Expression text) {
        int whole = 1;
        int scale = 0;
        for (BigDecimal value : nonNullTexts().map(BigDecimal::new).toList()) {
            whole = Math.max(whole, value.precision() - value.scale());
            scale = Math.max(scale, value.scale());
        }
        if (whole + scale > MAX_DIGITS) {
            throw new IllegalArgumentException(
                    "No NUMBER holds all the values of bind variable " + number + ". Bind them as REAL or TEXT.");
        }
        return cast(text, "NUMBER", whole + scale, scale);
    }

    private Stream<String> nonNullTexts() {
        return texts.stream().flatMap(Stream::ofNullable);
    }

    private static String toCastableText(Type type, String sent) {
        return switch (type) {
            case TEXT, ANY, BOOLEAN, BINARY, VARIANT -> sent;
            case FIXED -> number(sent).toPlainString();
            case REAL -> sent.replace("Infinity", "inf");
            case DATE ->
                LocalDate.ofInstant(Instant.ofEpochMilli(Long.parseLong(sent)), ZoneOffset.UTC)
                        .toString();
            case TIME -> LocalTime.ofNanoOfDay(Long.parseLong(sent)).toString();
            case TIMESTAMP_NTZ ->
                LocalDateTime.ofInstant(instant(sent), ZoneOffset.UTC).toString();
            case TIMESTAMP_LTZ -> instant(sent).toString();
            case TIMESTAMP_TZ -> instant(sent).atOffset(offset(sent)).toString();
        };
    }

    private static BigDecimal number(String sent) {
        if (!NUMBER.matcher(sent).matches() || Double.isInfinite(Double.parseDouble(sent))) {
            throw new NumberFormatException();
        }
        return new BigDecimal(sent);
    }

    private static Instant instant(String sent) {
        Matcher count = EPOCH_NANOS.matcher(sent);
        if (!count.matches()) {
            throw new NumberFormatException();
        }
        BigInteger[] parts = new BigInteger(count.group(1)).divideAndRemainder(NANOSECONDS_PER_SECOND);
        return Instant.ofEpochSecond(parts[0].longValueExact(), parts[1].longValue());
    }

    private static ZoneOffset offset(String sent) {
        int space = sent.indexOf(' ');
        return space < 0 ? ZoneOffset.UTC : WireValues.offset(sent.substring(space + 1));
    }

    private static Expression cast(Expression text, String type, Integer... arguments) {
        return new Expression.Cast(text, new TypeName(type, List.of(arguments), NOWHERE), false);
    }
}
