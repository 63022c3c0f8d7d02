package dev.penstock.query.functions;

import dev.penstock.expressions.functions.Kernels;
import dev.penstock.expressions.names.Suggestions;
import dev.penstock.query.functions.Signature.Kind;
import dev.penstock.query.terms.KernelCall;
import dev.penstock.query.terms.Term;
import dev.penstock.sql.tree.Expression.Call;
import dev.penstock.sql.tree.SqlException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The functions that a query may call: the forms that are spelt for DuckDB, and in any other form, those of COPY. No
 * other function of DuckDB's can be reached.
 */
public final class Functions {
    private static final Registry REGISTRY = new Registry();
    private static final Signature KERNEL = new Signature(Kind.SCALAR, 0, Integer.MAX_VALUE, Arguments::byKernel);

    static {
        AggregateFunctions.addTo(REGISTRY);
        WindowFunctions.addTo(REGISTRY);
        ConditionalFunctions.addTo(REGISTRY);
        JsonFunctions.addTo(REGISTRY);
        NumberFunctions.addTo(REGISTRY);
        TextFunctions.addTo(REGISTRY);
        DateFunctions.addTo(REGISTRY);
    }

    private Functions() {}

    public static Term call(Call call, CallSite site) {
        try {
            Signature signature = signature(call);
            checkClauses(call, signature.kind());
            return signature.spelling().apply(new Arguments(call, signature.kind(), site));
        } catch (SqlException error) {
            throw error.position() != null
                    ? error
                    : new SqlException(
                            error.code(),
                            error.sqlState(),
                            String.valueOf(error.getMessage()).contains(call.function() + " ")
                                    ? String.valueOf(error.getMessage())
                                    : call.function() + ": " + error.getMessage(),
                            call.position());
        }
    }

    /** Whether the function's value depends on its arguments alone, for as long as a query runs. */
    public static boolean isScalar(String name) {
        return !KernelCall.isVolatile(name)
                && REGISTRY.find(name).stream().allMatch(signature -> signature.kind() == Kind.SCALAR);
    }

    /** Whether the function's first argument is a word such as DAY, which only looks like a column. */
    public static boolean startsWithDatePart(String name) {
        return name.matches("(DATE|TIME|TIMESTAMP)(ADD|DIFF)|DATE_(TRUNC|PART)");
    }

    private static Signature signature(Call call) {
        List<Signature> forms = REGISTRY.find(call.function());
        Optional<Signature> spelt = forms.stream()
                .filter(form -> form.takes(call.arguments().size()))
                .findFirst();
        if (spelt.isPresent() || Kernels.names().contains(call.function())) {
            return spelt.orElse(KERNEL);
        }
        throw forms.isEmpty() ? unknown(call) : wrongCount(call, forms);
    }

    private static SqlException unknown(Call call) {
        List<String> names = Stream.concat(REGISTRY.names().stream(), Kernels.names().stream())
                .filter(name -> Character.isLetter(name.charAt(0)))
                .toList();
        return new SqlException(
                "002140",
                "42601",
                "Unknown function " + call.function() + "." + Suggestions.didYouMean(call.function(), names),
                call.position());
    }

    private static SqlException wrongCount(Call call, List<Signature> forms) {
        int min = forms.stream().mapToInt(Signature::minArguments).min().orElseThrow();
        int max = forms.stream().mapToInt(Signature::maxArguments).max().orElseThrow();
        String counts = min == max ? Integer.toString(min) : min + " to " + max;
        return SqlException.invalid(
                call.function() + " takes " + counts + (max == 1 ? " argument" : " arguments") + ", not "
                        + call.arguments().size() + ".",
                call.position());
    }

    private static void checkClauses(Call call, Kind kind) {
        boolean aggregate = kind == Kind.AGGREGATE || kind == Kind.ORDERED_AGGREGATE;
        refuseIf(
                call.modifiers().contains(Call.Modifier.STAR)
                        && !call.function().matches("COUNT|OBJECT_CONSTRUCT(_KEEP_NULL)?"),
                call,
                "does not take *");
        refuseIf(call.modifiers().contains(Call.Modifier.DISTINCT) && !aggregate, call, "does not take DISTINCT");
        refuseIf(
                call.modifiers().contains(Call.Modifier.IGNORE_NULLS) && kind != Kind.NAVIGATION,
                call,
                "does not take IGNORE NULLS");
        refuseIf(!call.withinGroup().isEmpty() && kind != Kind.ORDERED_AGGREGATE, call, "does not take WITHIN GROUP");
        refuseIf(call.window() != null && kind == Kind.SCALAR, call, "does not take OVER");
        refuseIf(
                call.window() == null && (kind == Kind.RANKING || kind == Kind.NAVIGATION),
                call,
                "needs an OVER clause");
    }

    private static void refuseIf(boolean mistaken, Call call, String problem) {
        if (mistaken) {
            throw SqlException.invalid(call.function() + " " + problem + ".", call.position());
        }
    }
}
