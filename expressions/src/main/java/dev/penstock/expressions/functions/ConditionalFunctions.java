package dev.penstock.expressions.functions;

import dev.penstock.expressions.kernels.Choice;
import dev.penstock.expressions.kernels.Rowwise;
import dev.penstock.expressions.tree.Call;
import dev.penstock.expressions.tree.Term;
import dev.penstock.store.types.ColumnType;
import dev.penstock.store.types.ColumnType.Json;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** CASE, and the functions that choose among their arguments. */
public final class ConditionalFunctions {
    private ConditionalFunctions() {}

    static void addTo(FunctionRegistry registry) {
        int many = FunctionRegistry.MANY;
        registry.defineConditional(
                "IFF",
                3,
                3,
                call -> call.choose(List.of(call.get(0)), call.all().subList(1, 3)));
        registry.defineConditional(
                "NVL2",
                3,
                3,
                call -> call.choose(List.of(Logic.isNull(call.get(0))), List.of(call.get(2), call.get(1))));
        registry.defineConditional("COALESCE", 1, many, call -> call.choose(List.of(), call.all()));
        registry.defineConditional("IFNULL NVL", 2, 2, call -> call.choose(List.of(), call.all()));
        registry.defineConditional("NULLIF", 2, 2, call -> nullIf(call.get(0), call.get(1), call));
        registry.defineConditional(
                "DECODE",
                3,
                many,
                call -> matchSubject(
                        call, (subject, value) -> Comparisons.equalOrBothNull(subject, value, call.zone())));
        registry.define("ZEROIFNULL", 1, 1, call -> call.choose(List.of(), List.of(call.number(0), Term.number(0))));
        registry.define("NULLIFZERO", 1, 1, call -> nullIf(call.number(0), Term.number(0), call));
        registry.defineConditionalOperator("CASE", call -> branches(call, 0, UnaryOperator.identity()));
        registry.defineConditionalOperator(
                "CASE OF",
                call -> matchSubject(call, (subject, value) -> Comparisons.equal(subject, value, call.zone())));
        for (int sign : new int[] {1, -1}) {
            String name = sign > 0 ? "GREATEST" : "LEAST";
            registry.defineConditional(name, 1, many, call -> extreme(call, sign, false));
            registry.defineConditional(name + "_IGNORE_NULLS", 1, many, call -> extreme(call, sign, true));
        }
    }

    /** The first of the terms that is not NULL, in their common type. */
    public static Term coalesce(List<Term> terms, ZoneId zone) {
        return choose(List.of(), Coercions.unify(terms, zone));
    }

    /**
     * Chooses among results of one type. Each of the first results has a condition. Any further one is taken where it is
     * not NULL, which serves for both the ELSE of a CASE and all of COALESCE.
     */
    static Term choose(List<Term> conditions, List<Term> results) {
        int count = conditions.size();
        List<Term> arguments = Stream.concat(conditions.stream().map(Coercions::condition), results.stream())
                .toList();
        ColumnType type = results.get(0).type();
        String rest = Templates.placeholders(2 * count, arguments.size(), ", ");
        String otherwise = results.size() - count > 1 ? "coalesce(" + rest + ")" : rest;
        String whens = IntStream.range(0, count)
                .mapToObj(branch -> " WHEN {" + branch + "} THEN {" + (count + branch) + "}")
                .collect(Collectors.joining());
        return new Call(
                        type,
                        arguments,
                        operands ->
                                new Choice(type, operands.subList(0, count), operands.subList(count, operands.size())))
                .withSql(count == 0 ? otherwise : "CASE" + whens + " ELSE " + otherwise + " END")
                .neverFailing();
    }

    private static Term nullIf(Term first, Term second, Arguments call) {
        return first.sharedBy(value -> choose(
                List.of(Comparisons.equal(value, second, call.zone())),
                withNullFirst(call.unify(List.of(value, second)).get(0), call.zone())));
    }

    private static List<Term> withNullFirst(Term value, ZoneId zone) {
        return List.of(Casts.cast(Term.untypedNull(), value.type(), zone), value);
    }

    /** The arguments are a subject, pairs of a value and a result, and perhaps a default. */
    private static Term matchSubject(Arguments call, BinaryOperator<Term> matches) {
        return call.get(0).sharedBy(subject -> branches(call, 1, value -> matches.apply(subject, value)));
    }

    /** From the index {@code first}, the arguments are pairs of a test and a result, and perhaps a default. */
    private static Term branches(Arguments call, int first, UnaryOperator<Term> toCondition) {
        List<Term> conditions = new ArrayList<>();
        List<Term> results = new ArrayList<>();
        int next = first;
        for (; next + 1 < call.size(); next += 2) {
            conditions.add(toCondition.apply(call.get(next)));
            results.add(call.get(next + 1));
        }
        results.add(next < call.size() ? call.get(next) : Term.untypedNull());
        return call.choose(conditions, results);
    }

    /** GREATEST if the sign is 1, and LEAST if it is -1. */
    private static Term extreme(Arguments call, int sign, boolean ignoresNulls) {
        List<Term> values = call.unify(call.all());
        ColumnType type = values.get(0).type();
        int count = values.size();
        boolean byKey = type instanceof Json;
        List<Term> arguments = byKey
                ? Stream.concat(values.stream(), values.stream().map(Comparisons::sortKey))
                        .toList()
                : values;
        int firstKey = byKey ? count : 0;
        Comparisons.Order order = Comparisons.orderOf(arguments.get(firstKey).type());
        Rowwise.Step step = (row, result) -> {
            int best = 0;
            for (int next = 1; next < count; next++) {
                if (!row.isNull(next)
                        && (row.isNull(best) || sign * order.compare(row, firstKey + next, firstKey + best) > 0)) {
                    best = next;
                }
            }
            row.copy(best, result);
        };
        String sql = (sign > 0 ? "greatest(" : "least(") + Templates.placeholders(0, count, ", ") + ")";
        String strictSql = "CASE WHEN " + Templates.placeholders(0, count, " IS NOT NULL AND ") + " IS NOT NULL THEN "
                + sql + " END";
        Call extreme = ignoresNulls
                ? Calls.includingNulls(type, arguments, step).withSql(sql)
                : Calls.of(type, arguments, step).withSql(strictSql);
        return (byKey ? extreme.withSql(null) : extreme).neverFailing();
    }
}
