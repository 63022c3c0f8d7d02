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
 * What is bound to one placeholder.
 *
 * @param texts one value, or those of a batch, spelt so that a cast reads them
 */
record Binding(int number, Type type, List<@Nullable String> texts) {
    private static final Position NOWHERE = Relation.Batch.NOWHERE;
    private static final int MAX_DIGITS = 38;
    private static final BigInteger NANOSECONDS_PER_SECOND = BigInteger.TEN.pow(9);
    private static final Pattern NUMBER = Pattern.compile("[+-]?[0-9.]{1,100}([eE][+-]?[0-9]{1,3})?");
    private static final Pattern NANOSECONDS = Pattern.compile("\\.[0-9]{7}");

    /** A TIMESTAMP_TZ has its offset after a blank, which does not change the moment. */
    private static final Pattern COUNT = Pattern.compile("(-?[0-9]{1,25})( [0-9]{1,4})?");

    /** ANY is what JDBC calls a NULL. */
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
                texts.add(value.isNull() || value.isMissingNode() ? null : spell(type, value.asText()));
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
                : read(new Expression.TextLiteral(text));
    }

    Expression column() {
        return present().findAny().isEmpty()
                ? new Expression.NullLiteral()
                : read(new Expression.Column(null, Relation.Batch.columnName(number), NOWHERE));
    }

    /** One row's value of a batch, as if it were bound alone. */
    Binding row(int index) {
        return new Binding(number, type, texts.subList(index, index + 1));
    }

    /** Whether a column of its numbers would give some of them more decimals than they have. */
    boolean mixesScales() {
        return type == Type.FIXED
                && present()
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

    private Expression read(Expression text) {
        return switch (type) {
            case TEXT, ANY -> text;
            case FIXED -> exact(text);
            case REAL, BOOLEAN, BINARY, DATE -> cast(text, type.name());
            case VARIANT -> new Expression.Call("PARSE_JSON", List.of(text), NOWHERE);
            // Nanoseconds reach only from 1677 to 2262, so they are used where a value needs them.
            case TIME, TIMESTAMP_NTZ, TIMESTAMP_LTZ, TIMESTAMP_TZ ->
                cast(text, type.name(), present().anyMatch(NANOSECONDS.asPredicate()) ? 9 : 6);
        };
    }

    /** In the narrowest type that holds every number of the batch. */
    private Expression exact(Expression text) {
        int whole = 1;
        int scale = 0;
        for (BigDecimal value : present().map(BigDecimal::new).toList()) {
            whole = Math.max(whole, value.precision() - value.scale());
            scale = Math.max(scale, value.scale());
        }
        if (whole + scale > MAX_DIGITS) {
            throw new IllegalArgumentException(
                    "No NUMBER holds all the values of bind variable " + number + ". Bind them as REAL or TEXT.");
        }
        return cast(text, "NUMBER", whole + scale, scale);
    }

    private Stream<String> present() {
        return texts.stream().flatMap(Stream::ofNullable);
    }

    private static String spell(Type type, String sent) {
        return switch (type) {
            case TEXT, ANY, BOOLEAN, BINARY, VARIANT -> sent;
            case FIXED -> number(sent).toPlainString();
            case REAL -> sent.replace("Infinity", "inf");
            case DATE ->
                LocalDate.ofInstant(Instant.ofEpochMilli(Long.parseLong(sent)), ZoneOffset.UTC)
                        .toString();
            case TIME -> LocalTime.ofNanoOfDay(Long.parseLong(sent)).toString();
            case TIMESTAMP_NTZ ->
                LocalDateTime.ofInstant(moment(sent), ZoneOffset.UTC).toString();
            case TIMESTAMP_LTZ, TIMESTAMP_TZ -> moment(sent).toString();
        };
    }

    private static BigDecimal number(String sent) {
        if (!NUMBER.matcher(sent).matches() || Double.isInfinite(Double.parseDouble(sent))) {
            throw new NumberFormatException();
        }
        return new BigDecimal(sent);
    }

    private static Instant moment(String sent) {
        Matcher count = COUNT.matcher(sent);
        if (!count.matches()) {
            throw new NumberFormatException();
        }
        BigInteger[] parts = new BigInteger(count.group(1)).divideAndRemainder(NANOSECONDS_PER_SECOND);
        return Instant.ofEpochSecond(parts[0].longValueExact(), parts[1].longValue());
    }

    private static Expression cast(Expression text, String type, Integer... arguments) {
        return new Expression.Cast(text, new TypeName(type, List.of(arguments), NOWHERE), false);
    }
}
