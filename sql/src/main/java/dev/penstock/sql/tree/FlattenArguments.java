package dev.penstock.sql.tree;

import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The checked arguments of a call of FLATTEN. */
public record FlattenArguments(Expression input, String path, boolean outer, boolean recursive, Mode mode) {
    private static final List<String> NAMES = List.of("INPUT", "PATH", "OUTER", "RECURSIVE", "MODE");

    /** Which containers are opened. */
    public enum Mode {
        OBJECT,
        ARRAY,
        BOTH
    }

    public static FlattenArguments of(Relation.Function call) {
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
