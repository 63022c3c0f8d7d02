package dev.penstock.query.translation;

import dev.penstock.expressions.functions.FunctionRegistry;
import dev.penstock.query.kernels.FlattenKernel.Mode;
import dev.penstock.sql.tree.Expression;
import dev.penstock.sql.tree.Position;
import dev.penstock.sql.tree.Relation;
import dev.penstock.sql.tree.SqlException;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The checked arguments of a call of FLATTEN. */
record FlattenArguments(Expression input, String path, boolean outer, boolean recursive, Mode mode) {
    private static final List<String> NAMES = List.of("INPUT", "PATH", "OUTER", "RECURSIVE", "MODE");

    static FlattenArguments of(Relation.Function call) {
        Position position = call.name().position();
        Map<String, Expression> given = new HashMap<>();
        for (Relation.Function.Argument argument : call.arguments()) {
            String name =
                    argument.name() == null && given.size() < NAMES.size() ? NAMES.get(given.size()) : argument.name();
            if (name == null
                    || !NAMES.contains(name)
                    || argument.values().size() != 1
                    || given.put(name, argument.values().get(0)) != null) {
                throw SqlException.invalid(
                        "FLATTEN takes one value each for INPUT, PATH, OUTER, RECURSIVE and MODE"
                                + (name == null || NAMES.contains(name) ? "." : ", and has no " + name + "."),
                        argument.position());
            }
        }
        Expression input = given.get("INPUT");
        if (input == null) {
            throw SqlException.invalid("FLATTEN needs an INPUT, as in FLATTEN(INPUT => v:items).", position);
        }
        String mode = text(given, "MODE", position).orElse("BOTH").toUpperCase(Locale.ROOT);
        if (Stream.of(Mode.values()).noneMatch(known -> known.name().equals(mode))) {
            throw SqlException.invalid("The MODE of FLATTEN is 'OBJECT', 'ARRAY' or 'BOTH'.", position);
        }
        return new FlattenArguments(
                input,
                text(given, "PATH", position).orElse(""),
                flag(given, "OUTER", position),
                flag(given, "RECURSIVE", position),
                Mode.valueOf(mode));
    }

    /** The FLATTEN of the array that a scalar function makes of a call's text and delimiter. */
    static FlattenArguments splitting(Relation.Function call, String splitter) {
        int minimum = FunctionRegistry.INSTANCE.function(splitter).minArguments();
        if (call.arguments().size() < minimum
                || call.arguments().size() > 2
                || call.arguments().stream()
                        .anyMatch(argument ->
                                argument.name() != null || argument.values().size() != 1)) {
            throw SqlException.invalid(
                    call.name() + " takes a text and a delimiter.", call.name().position());
        }
        List<Expression> values = call.arguments().stream()
                .map(argument -> argument.values().get(0))
                .toList();
        return new FlattenArguments(
                new Expression.Call(splitter, values, call.name().position()), "", false, false, Mode.ARRAY);
    }

    private static Optional<String> text(Map<String, Expression> given, String name, Position position) {
        return Optional.ofNullable(given.get(name)).map(value -> {
            if (value instanceof Expression.TextLiteral text) {
                return text.value();
            }
            throw SqlException.invalid("The " + name + " of FLATTEN must be a string literal.", position);
        });
    }

    private static boolean flag(Map<String, Expression> given, String name, Position position) {
        if (given.getOrDefault(name, new Expression.BooleanLiteral(false)) instanceof Expression.BooleanLiteral flag) {
            return flag.value();
        }
        throw SqlException.invalid("The " + name + " of FLATTEN must be TRUE or FALSE.", position);
    }
}
