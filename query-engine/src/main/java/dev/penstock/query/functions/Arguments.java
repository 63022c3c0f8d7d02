package dev.penstock.query.functions;

import dev.penstock.query.terms.Coercions;
import dev.penstock.query.terms.KernelCall;
import dev.penstock.query.terms.Term;
import dev.penstock.sql.tree.Expression;
import dev.penstock.sql.tree.Expression.Call;
import dev.penstock.sql.tree.SqlException;
import dev.penstock.store.types.ColumnType;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The arguments of one call. Each is translated when first asked for, since a date part only looks like a column. */
final class Arguments {
    private final Call call;
    private final Signature.Kind kind;
    private final CallSite site;
    private final Map<Integer, Term> translated = new HashMap<>();
    private @Nullable String over;

    Arguments(Call call, Signature.Kind kind, CallSite site) {
        this.call = call;
        this.kind = kind;
        this.site = site;
    }

    Call call() {
        return call;
    }

    CallSite site() {
        return site;
    }

    int size() {
        return call.arguments().size();
    }

    Term get(int index) {
        return translated.computeIfAbsent(
                index, absent -> site.translate(call.arguments().get(index)));
    }

    List<Term> all() {
        return IntStream.range(0, size()).mapToObj(this::get).toList();
    }

    /** The call as COPY computes it. */
    Term byKernel() {
        return KernelCall.apply(call.function(), all());
    }

    Term number(int index) {
        return Coercions.number(get(index));
    }

    Term temporal(int index) {
        return Coercions.temporal(get(index));
    }

    /** The arguments at the indexes, in the type that they meet in. */
    List<Term> unified(int... indexes) {
        return Coercions.unify(Arrays.stream(indexes).mapToObj(this::get).toList());
    }

    String literalText(int index) {
        if (call.arguments().get(index) instanceof Expression.TextLiteral text) {
            return text.value();
        }
        throw SqlException.invalid("Argument " + (index + 1) + " must be a string literal.");
    }

    BigDecimal literalNumber(int index, int min, int max) {
        if (call.arguments().get(index) instanceof Expression.NumberLiteral number
                && number.value().compareTo(BigDecimal.valueOf(min)) >= 0
                && number.value().compareTo(BigDecimal.valueOf(max)) <= 0) {
            return number.value();
        }
        throw SqlException.invalid(
                "Argument " + (index + 1) + " must be a literal number from " + min + " to " + max + ".");
    }

    /** An argument that may be written as a bare word or as a string, in upper case. */
    String word(int index) {
        String word = call.arguments().get(index) instanceof Expression.Column column && column.table() == null
                ? column.name()
                : literalText(index);
        return word.toUpperCase(Locale.ROOT);
    }

    /** The values of the rows that are not NULL, in the order of WITHIN GROUP, spelt and joined. */
    Term joined(Term value, UnaryOperator<Term> spelling, String separator) {
        // The values become text only once they are in order: with DISTINCT, DuckDB sorts by nothing but the argument.
        Term values = across(value.type(), "list", value + Orderings.orderBy(call.withinGroup(), site::translate));
        return Term.of(
                ColumnType.Text.VARCHAR,
                "coalesce(array_to_string(list_transform(%s, lambda element: %s), %s), '')",
                values,
                spelling.apply(new Term("element", value.type())),
                Term.text(separator));
    }

    /** Calls an aggregate or window function of DuckDB's with this call's DISTINCT, IGNORE NULLS and OVER. */
    Term across(ColumnType result, String function, Object... operands) {
        if (over == null) {
            over = call.window() == null ? "" : Orderings.over(call.window(), kind == Signature.Kind.NAVIGATION, site);
        }
        return Term.of(
                result,
                "%s(%s%s%s)%s",
                function,
                call.modifiers().contains(Call.Modifier.DISTINCT) ? "DISTINCT " : "",
                Term.join(", ", List.of(operands)),
                call.modifiers().contains(Call.Modifier.IGNORE_NULLS) ? " IGNORE NULLS" : "",
                over);
    }
}
