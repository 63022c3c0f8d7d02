package dev.penstock.query.functions;

import dev.penstock.expressions.functions.terms.TypeRules;
import dev.penstock.query.terms.Choices;
import dev.penstock.query.terms.Coercions;
import dev.penstock.query.terms.Term;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;

/** Functions that choose among their arguments. */
final class ConditionalFunctions {
    private ConditionalFunctions() {}

    static void addTo(Registry registry) {
        registry.scalar("IFF", 3, 3, call -> choose(Coercions.condition(call.get(0)), call.unified(1, 2)));
        registry.scalar("NVL2", 3, 3, call -> choose(noneNull(List.of(call.get(0))), call.unified(1, 2)));
        registry.scalar("COALESCE", 1, Signature.MANY, call -> among("coalesce", call.all()));
        registry.scalar("IFNULL NVL", 2, 2, call -> among("coalesce", call.all()));
        registry.scalar("NULLIF", 2, 2, call -> among("nullif", call.all()));
        registry.scalar(
                "ZEROIFNULL", 1, 1, call -> among("coalesce", List.of(call.number(0), Term.number(BigDecimal.ZERO))));
        registry.scalar(
                "NULLIFZERO", 1, 1, call -> among("nullif", List.of(call.number(0), Term.number(BigDecimal.ZERO))));
        registry.scalar("EQUAL_NULL", 2, 2, call -> equalNull(call.get(0), call.get(1)));
        registry.scalar("DECODE", 3, Signature.MANY, ConditionalFunctions::decode);
        for (String name : List.of("GREATEST", "LEAST")) {
            // DuckDB's pass over NULLs.
            registry.scalar(name + "_IGNORE_NULLS", 1, Signature.MANY, call -> among(name, call.all()));
            registry.scalar(
                    name,
                    1,
                    Signature.MANY,
                    call -> choose(noneNull(call.all()), List.of(among(name, call.all()), Term.NULL)));
        }
    }

    static Term noneNull(List<Term> terms) {
        return Term.of(TypeRules.BOOLEAN, "%s IS NOT NULL", Term.join(" IS NOT NULL AND ", terms));
    }

    private static Term choose(Term condition, List<Term> results) {
        return Term.of(
                results.get(0).type(), "CASE WHEN %s THEN %s ELSE %s END", condition, results.get(0), results.get(1));
    }

    private static Term among(String function, List<Term> terms) {
        List<Term> unified = Coercions.unify(terms);
        return Term.of(unified.get(0).type(), "%s(%s)", function, Term.join(", ", unified));
    }

    private static Term equalNull(Term left, Term right) {
        return Term.of(
                TypeRules.BOOLEAN, "%s", Term.join(" IS NOT DISTINCT FROM ", Coercions.unify(List.of(left, right))));
    }

    private static Term decode(Arguments call) {
        List<Term> conditions = new ArrayList<>();
        List<Term> results = new ArrayList<>();
        for (int search = 1; search + 1 < call.size(); search += 2) {
            conditions.add(equalNull(call.get(0), call.get(search)));
            results.add(call.get(search + 1));
        }
        return Choices.firstOf(conditions, results, call.size() % 2 == 0 ? call.get(call.size() - 1) : Term.NULL);
    }
}
