package dev.penstock.query.terms;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** CASE. */
public final class Choices {
    private Choices() {}

    /** The result that belongs to the first true condition, in the type that all results meet in. */
    public static Term firstOf(List<Term> conditions, List<Term> results, Term otherwise) {
        List<Term> unified = Coercions.unify(
                Stream.concat(results.stream(), Stream.of(otherwise)).toList());
        List<String> branches = IntStream.range(0, conditions.size())
                .mapToObj(index -> "WHEN " + Coercions.condition(conditions.get(index)) + " THEN " + unified.get(index))
                .toList();
        return Term.of(
                unified.get(0).type(), "CASE %s ELSE %s END", Term.join(" ", branches), unified.get(results.size()));
    }
}
