package dev.penstock.expressions.functions;

import static dev.penstock.expressions.types.TypeRules.INT;
import static dev.penstock.expressions.types.TypeRules.REAL;
import static java.util.Objects.requireNonNull;

import dev.penstock.expressions.functions.FunctionDefinition.Kind;
import dev.penstock.expressions.tree.Term;
import dev.penstock.sql.tree.SqlException;
import java.util.List;

/** Functions that work only over a window. */
final class WindowFunctions {
    private WindowFunctions() {}

    static void addTo(FunctionRegistry registry) {
        for (String name : List.of("ROW_NUMBER", "RANK", "DENSE_RANK")) {
            registry.define(name, Kind.WINDOW, 0, 0, call -> AggregateSql.of(call, INT, name));
        }
        for (String name : List.of("PERCENT_RANK", "CUME_DIST")) {
            registry.define(name, Kind.WINDOW, 0, 0, call -> AggregateSql.of(call, REAL, name));
        }
        registry.define("RATIO_TO_REPORT", Kind.WINDOW, 1, 1, call -> {
            if (requireNonNull(call.clauses().over()).frame() != null) {
                throw SqlException.invalid(
                        "RATIO_TO_REPORT takes no window frame, since it divides by the sum of the whole partition.");
            }
            Term value = call.number(0);
            return Arithmetic.divide(value, AggregateFunctions.sum(new AggregateSql(call).overWholePartition(), value));
        });
        registry.define("NTILE", Kind.WINDOW, 1, 1, call -> AggregateSql.of(call, INT, "ntile", call.whole(0)));
        for (String name : List.of("FIRST_VALUE", "LAST_VALUE")) {
            registry.define(name, Kind.NAVIGATION, 1, 1, call -> navigate(call, name, call.get(0)));
        }
        registry.define(
                "NTH_VALUE", Kind.NAVIGATION, 2, 2, call -> navigate(call, "nth_value", call.get(0), call.whole(1)));
        for (String name : List.of("LAG", "LEAD")) {
            registry.define(name, Kind.NAVIGATION, 1, 3, call -> {
                List<Term> values =
                        call.unify(List.of(call.get(0), call.size() == 3 ? call.get(2) : Term.untypedNull()));
                return navigate(call, name, values.get(0), call.wholeOr(1, 1), values.get(1));
            });
        }
    }

    /** A function that returns its first operand as another row has it. */
    private static Term navigate(Arguments call, String function, Term... operands) {
        return new AggregateSql(call).overWholePartition().call(operands[0].type(), function, operands);
    }
}
