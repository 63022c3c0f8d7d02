package dev.penstock.query.functions;

import dev.penstock.query.terms.Coercions;
import dev.penstock.query.terms.Term;
import dev.penstock.store.types.ColumnType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Collects the forms of functions. Synonyms are given in one string, with spaces between them. */
final class Registry {
    /** What an argument is converted to. */
    enum Parameter {
        TEXT,
        WHOLE,
        REAL;

        Term coerce(Term argument) {
            return switch (this) {
                case TEXT -> Coercions.text(argument);
                case WHOLE -> Coercions.whole(argument);
                case REAL -> Coercions.real(argument);
            };
        }
    }

    private final Map<String, List<Signature>> signatures = new TreeMap<>();

    void add(
            String names, Signature.Kind kind, int minArguments, int maxArguments, Function<Arguments, Term> spelling) {
        for (String name : names.split(" ", -1)) {
            signatures
                    .computeIfAbsent(name, absent -> new ArrayList<>())
                    .add(new Signature(kind, minArguments, maxArguments, spelling));
        }
    }

    void scalar(String names, int minArguments, int maxArguments, Function<Arguments, Term> spelling) {
        add(names, Signature.Kind.SCALAR, minArguments, maxArguments, spelling);
    }

    /** A scalar function of fixed types, whose arguments fill a template. */
    void template(String names, ColumnType result, String template, Parameter... parameters) {
        scalar(
                names,
                parameters.length,
                parameters.length,
                arguments -> Term.of(
                        result,
                        template,
                        IntStream.range(0, parameters.length)
                                .mapToObj(index -> parameters[index].coerce(arguments.get(index)))
                                .toArray()));
    }

    List<Signature> find(String name) {
        return signatures.getOrDefault(name, List.of());
    }

    Set<String> names() {
        return signatures.keySet();
    }
}
