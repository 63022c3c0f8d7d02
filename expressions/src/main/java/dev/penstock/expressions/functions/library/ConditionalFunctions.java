package dev.penstock.expressions.functions.library;

import dev.penstock.expressions.functions.terms.Choice;
import dev.penstock.expressions.functions.terms.Coercions;
import dev.penstock.expressions.functions.terms.Logic;
import dev.penstock.expressions.functions.terms.Term;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;

/** Comparisons, and functions that choose among their arguments. */
final class ConditionalFunctions {
    private ConditionalFunctions() {}

    static void addTo(Library library) {
        Map.<String, IntPredicate>of(
                        "=",
                        order -> order == 0,
                        "<>",
                        order -> order != 0,
                        "<",
                        order -> order < 0,
                        "<=",
                        order -> order <= 0,
                        ">",
                        order -> order > 0,
                        ">=",
                        order -> order >= 0)
                .forEach((symbol, test) ->
                        library.define(symbol, 2, 2, call -> Logic.compare(call.get(0), call.get(1), test)));
        library.define("EQUAL_NULL", 2, 2, call -> Logic.equalOrBothNull(call.get(0), call.get(1)));
        library.define(
                "IFF",
                3,
                3,
                call -> Choice.among(
                        List.of(call.get(0)), call.branches(call.all().subList(1, 3))));
        library.define(
                "NVL2",
                3,
                3,
                call -> Choice.among(
                        List.of(Logic.isNull(call.get(0))), call.branches(List.of(call.get(2), call.get(1)))));
        library.define("COALESCE", 1, Library.MANY, call -> Choice.among(List.of(), call.branches(call.all())));
        library.define("IFNULL NVL", 2, 2, call -> Choice.among(List.of(), call.branches(call.all())));
        library.define("ZEROIFNULL", 1, 1, call -> Choice.among(List.of(), List.of(call.number(0), Term.number(0))));
        library.define("NULLIF", 2, 2, call -> nullIf(Coercions.unify(call.branches(call.all()))));
        library.define("NULLIFZERO", 1, 1, call -> nullIf(List.of(call.number(0), Term.number(0))));
        library.define("DECODE", 3, Library.MANY, call -> call.get(0).sharedBy(subject -> decode(subject, call)));
    }

    private static Term nullIf(List<Term> operands) {
        return operands.get(0)
                .sharedBy(
                        value -> Choice.among(List.of(Logic.equal(value, operands.get(1))), List.of(Term.NULL, value)));
    }

    private static Term decode(Term subject, Arguments call) {
        List<Term> conditions = new ArrayList<>();
        List<Term> results = new ArrayList<>();
        for (int search = 1; search + 1 < call.size(); search += 2) {
            conditions.add(Logic.equalOrBothNull(subject, call.get(search)));
            results.add(call.get(search + 1));
        }
        results.add(call.size() % 2 == 0 ? call.get(call.size() - 1) : Term.NULL);
        return Choice.among(conditions, call.branches(results));
    }
}
