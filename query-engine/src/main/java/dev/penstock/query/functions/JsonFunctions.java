package dev.penstock.query.functions;

import static dev.penstock.query.functions.Signature.Kind.ORDERED_AGGREGATE;
import static dev.penstock.store.types.ColumnType.Text.VARCHAR;

import dev.penstock.expressions.functions.terms.TypeRules;
import dev.penstock.query.terms.Casts;
import dev.penstock.query.terms.Coercions;
import dev.penstock.query.terms.KernelCall;
import dev.penstock.query.terms.Term;
import dev.penstock.sql.tree.Expression;
import java.util.List;
import java.util.function.UnaryOperator;

/** The functions that build a VARIANT from many rows or from a whole row. Those of single values are COPY's. */
final class JsonFunctions {
    private JsonFunctions() {}

    static void addTo(Registry registry) {
        registry.add("ARRAY_AGG ARRAYAGG", ORDERED_AGGREGATE, 1, 1, JsonFunctions::array);
        registry.add("OBJECT_AGG", ORDERED_AGGREGATE, 2, 2, JsonFunctions::object);
        registry.scalar(
                "OBJECT_CONSTRUCT OBJECT_CONSTRUCT_KEEP_NULL",
                0,
                0,
                call -> call.call().modifiers().contains(Expression.Call.Modifier.STAR)
                        ? KernelCall.apply(call.call().function(), call.site().namesAndValues())
                        : call.byKernel());
    }

    private static Term array(Arguments call) {
        return Term.of(
                TypeRules.ARRAY,
                "'[' || %s || ']'",
                call.joined(call.get(0), element -> Casts.cast(element, TypeRules.VARIANT), ","));
    }

    /** The object is parsed once it is built, which refuses a repeated key. */
    private static Term object(Arguments call) {
        Term member = Term.of(
                VARCHAR,
                "%s || ':' || %s",
                Casts.cast(Coercions.text(call.get(0)), TypeRules.VARIANT),
                Casts.cast(call.get(1), TypeRules.VARIANT));
        Term text = Term.of(VARCHAR, "'{' || %s || '}'", call.joined(member, UnaryOperator.identity(), ","));
        return KernelCall.apply("PARSE_JSON", List.of(text)).retyped(TypeRules.OBJECT);
    }
}
