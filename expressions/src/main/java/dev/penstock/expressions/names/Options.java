package dev.penstock.expressions.names;

import dev.penstock.sql.parser.SqlParser;
import dev.penstock.sql.tree.Name;
import dev.penstock.sql.tree.Option;
import dev.penstock.sql.tree.OptionValue;
import dev.penstock.sql.tree.SqlException;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * Reads a statement's options as typed values. It notes which names were asked for, so that {@link #finish} can
 * refuse the rest: no option is accepted and then ignored.
 */
public final class Options {
    private final String owner;
    private final Map<String, Option> stated = new LinkedHashMap<>();
    private final Set<String> known = new LinkedHashSet<>();

    /** In error messages, the owner completes the sentence "X is not an option of ...". */
    public Options(List<Option> options, String owner) {
        this.owner = owner;
        for (Option option : options) {
            if (stated.put(option.name(), option) != null) {
                throw SqlException.invalid(option.name() + " is stated twice.", option.position());
            }
        }
    }

    /** Adds each of these options that is not there yet, so that an earlier one wins. */
    public void addDefaults(List<Option> defaults) {
        defaults.forEach(option -> stated.putIfAbsent(option.name(), option));
    }

    public Optional<Option> find(String name) {
        known.add(name);
        return Optional.ofNullable(stated.get(name));
    }

    /** A string, or a bare word or number. */
    public Optional<String> text(String name) {
        return find(name).map(option -> text(option, option.value()));
    }

    /** Text that the parser turns into a value, or refuses with an {@link IllegalArgumentException} worded for users. */
    public <T> Optional<T> parsed(String name, Function<String, T> parser) {
        return find(name).map(option -> {
            try {
                return parser.apply(text(option, option.value()));
            } catch (IllegalArgumentException e) {
                throw SqlException.invalid(name + " is not valid. " + e.getMessage(), option.position());
            }
        });
    }

    /** The name of an object, bare or in a string. */
    public Optional<Name> name(String name) {
        return find(name)
                .map(option -> option.value() instanceof OptionValue.Word word
                        ? word.name()
                        : new Name(
                                SqlParser.parseName(text(option, option.value()))
                                        .parts(),
                                option.position()));
    }

    /** One string, or a list of them in parentheses. */
    public Optional<List<String>> texts(String name) {
        return find(name)
                .map(option -> option.value() instanceof OptionValue.Values list
                        ? list.values().stream()
                                .map(value -> text(option, value))
                                .toList()
                        : List.of(text(option, option.value())));
    }

    public Optional<Boolean> flag(String name) {
        return parsed(name, text -> switch (text.toUpperCase(Locale.ROOT)) {
            case "TRUE" -> true;
            case "FALSE" -> false;
            default -> throw new IllegalArgumentException("It takes TRUE or FALSE.");
        });
    }

    public Optional<Integer> count(String name) {
        return parsed(name, text -> {
            if (!text.matches("[0-9]{1,9}")) {
                throw new IllegalArgumentException("It takes a whole number from 0 to 999999999.");
            }
            return Integer.valueOf(text);
        });
    }

    public <E extends Enum<E>> Optional<E> choice(String name, Class<E> choices) {
        List<E> all = List.of(choices.getEnumConstants());
        return parsed(
                name,
                text -> all.stream()
                        .filter(choice -> choice.name().equalsIgnoreCase(text))
                        .findFirst()
                        .orElseThrow(() -> new IllegalArgumentException("It takes one of "
                                + all.stream().map(Enum::name).collect(Collectors.joining(", ")) + ".")));
    }

    /** Options in parentheses. */
    public Optional<List<Option>> nested(String name) {
        return find(name).map(option -> {
            if (option.value() instanceof OptionValue.Nested nested) {
                return nested.options();
            }
            if (option.value().equals(new OptionValue.Values(List.of()))) {
                return List.of();
            }
            throw SqlException.invalid(name + " takes options in parentheses: (NAME = value ...).", option.position());
        });
    }

    /** Refuses any of these options that is stated. In the message, the reason follows the option's name. */
    public void refuse(String reason, String... names) {
        for (String name : names) {
            if (stated.containsKey(name)) {
                throw invalid(name, name + " " + reason);
            }
        }
    }

    /** An error at the position of an option in the statement. */
    public SqlException invalid(String name, String message) {
        return SqlException.invalid(message, find(name).map(Option::position).orElse(null));
    }

    /** Refuses every stated option that was never read. */
    public void finish() {
        for (Option option : stated.values()) {
            if (!known.contains(option.name())) {
                throw SqlException.invalid(
                        option.name() + " is not an option of " + owner + "."
                                + Suggestions.didYouMean(option.name(), known),
                        option.position());
            }
        }
    }

    private static String text(Option option, OptionValue value) {
        if (value instanceof OptionValue.Text text) {
            return text.value();
        }
        if (value instanceof OptionValue.Word word) {
            return word.name().toString();
        }
        if (value instanceof OptionValue.NumberValue numeral) {
            return numeral.digits();
        }
        throw SqlException.invalid(option.name() + " takes a value without parentheses.", option.position());
    }
}
