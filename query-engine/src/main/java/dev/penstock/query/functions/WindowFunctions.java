package dev.penstock.query.functions;

import static dev.penstock.query.functions.Signature.Kind.NAVIGATION;
import static dev.penstock.query.functions.Signature.Kind.RANKING;
import static dev.penstock.store.types.ColumnType.Whole.INT;

import dev.penstock.expressions.functions.terms.TypeRules;
import dev.penstock.query.terms.Coercions;
import dev.penstock.query.terms.Term;
import java.util.List;

/** Functions that only work over a window. */
final class WindowFunctions {
    private WindowFunctions() {}

    static void addTo(Registry registry) {
        for (String name : List.of("ROW_NUMBER", "RANK", "DENSE_RANK")) {
            registry.add(name, RANKING, 0, 0, call -> call.across(INT, name));
        }
        for (String name : List.of("PERCENT_RANK", "CUME_DIST")) {
            registry.add(name, RANKING, 0, 0, call -> call.across(TypeRules.REAL, name));
        }
        registry.add("NTILE", RANKING, 1, 1, call -> call.across(INT, "ntile", Coercions.whole(call.get(0))));
        for (String name : List.of("FIRST_VALUE", "LAST_VALUE")) {
            registry.add(name, NAVIGATION, 1, 1, call -> call.across(call.get(0).type(), name, call.get(0)));
        }
        registry.add(
                "NTH_VALUE",
                NAVIGATION,
                2,
                2,
                call -> call.across(call.get(0).type(), "nth_value", call.get(0), Coercions.whole(call.get(1))));
        for (String name : List.of("LAG", "LEAD")) {
            registry.add(name, NAVIGATION, 1, 3, call -> neighbour(name, call));
        }
    }

    private static Term neighbour(String name, Arguments call) {
        List<Term> values = Coercions.unify(List.of(call.get(0), call.size() == 3 ? call.get(2) : Term.NULL));
        Object distance = call.size() > 1 ? Coercions.whole(call.get(1)) : 1;
        return call.across(values.get(0).type(), name, values.get(0), distance, values.get(1));
    }
}
