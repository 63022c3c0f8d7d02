package dev.penstock.query.translation;

import static java.util.Objects.requireNonNull;

import dev.penstock.expressions.functions.Comparisons;
import dev.penstock.expressions.tree.Term;
import dev.penstock.expressions.tree.Terms;
import dev.penstock.query.codegen.DuckDbSql;
import dev.penstock.query.codegen.QuerySymbols;
import dev.penstock.query.codegen.SqlWriter;
import dev.penstock.sql.tree.SqlException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * The rows of one SELECT as they pass through WHERE, GROUP BY, HAVING, windows and QUALIFY. Each step that is needed
 * becomes a nested query.
 *
 * <p>Aggregates, window functions, volatile calls and scalar subqueries are computed as columns of such a step. So each
 * has one value for a row, however many aliases or branches use it.
 */
final class SelectSteps {
    private final Translation translation;
    private final QuerySymbols symbols;
    private final From source;

    /** The column that each term has, or will have once it is needed. */
    private final Map<Term, Term.Input> reserved = new HashMap<>();

    /** The terms that are columns of the current step. */
    private final Map<Term, Term.Input> computed = new HashMap<>();

    private final SqlWriter writer;
    private final List<String> conditions = new ArrayList<>();
    private String from;

    SelectSteps(From clause, Translation translation) {
        this.translation = translation;
        this.symbols = translation.symbols();
        this.writer = new SqlWriter(symbols, computed);
        this.from = clause.sql();
        this.source = clause;
    }

    /** Writes terms for the current step. They must have been passed to {@link #prepare}. */
    SqlWriter writer() {
        return writer;
    }

    /** The FROM and WHERE clauses of the current step, with a space before them. */
    String sql() {
        return (from.isEmpty() ? "" : " FROM " + from)
                + (conditions.isEmpty() ? "" : " WHERE " + DuckDbSql.join(" AND ", conditions));
    }

    /** The column by which a subquery can refer to a term. It is computed when a clause needs the subquery. */
    Term.Input columnFor(Term term) {
        return term instanceof Term.Input input
                ? input
                : reserved.computeIfAbsent(term, absent -> symbols.newColumn("", term.type()));
    }

    /** Adds the steps that compute those parts of the terms that must be columns. */
    void prepare(List<Term> terms) {
        List<Term> pending = Terms.outermost(terms, term -> computed.containsKey(term) || mustBeColumn(term));
        addColumns(pending);
    }

    void filter(List<Term> conjuncts) {
        prepare(conjuncts);
        conjuncts.forEach(conjunct -> conditions.add(writer.write(conjunct)));
    }

    /**
     * Groups the rows. After this, the only columns are the keys and the aggregates.
     *
     * @param later every term that the later steps evaluate
     */
    void group(GroupBy groupBy, List<Term> later) {
        Map<Term, Term> keys = new LinkedHashMap<>();
        groupBy.keys().forEach(key -> keys.computeIfAbsent(key, Comparisons::equalityKey));
        List<Term> aggregates = Terms.outermost(later, SelectSteps::isAggregate);
        List<Term> operands = aggregates.stream()
                .flatMap(aggregate -> aggregate.arguments().stream())
                .toList();
        if (Terms.anyMatch(operands, Term.Aggregate.class::isInstance)) {
            throw SqlException.invalid(
                    "An aggregate cannot contain another aggregate or a window function. Compute that in a subquery.");
        }
        addColumns(List.copyOf(keys.keySet()));
        addColumns(List.copyOf(keys.values()));
        prepare(operands);
        checkGrouped(later, keys.keySet());

        List<String> items = new ArrayList<>();
        keys.forEach((value, key) -> items.add(as(groupValue(value, key), value)));
        aggregates.forEach(aggregate -> items.add(as(aggregateSql(aggregate, keys), aggregate)));
        nest("SELECT " + (items.isEmpty() ? "count(*)" : DuckDbSql.join(", ", items)) + sql()
                + groupBy.sql(value -> writer.write(requireNonNull(keys.get(value)))));
        computed.clear();
        Stream.concat(keys.keySet().stream(), aggregates.stream()).forEach(term -> computed.put(term, columnFor(term)));
    }

    static boolean isAggregate(Term term) {
        return term instanceof Term.Aggregate aggregate && !aggregate.isWindow();
    }

    private boolean mustBeColumn(Term term) {
        return term.isVolatile()
                || reserved.containsKey(term)
                || term instanceof Term.Aggregate
                || (term instanceof Term.Subquery subquery && subquery.isScalar());
    }

    private void addColumns(List<Term> terms) {
        List<Term> wanted = missing(terms);
        if (wanted.isEmpty()) {
            return;
        }
        prepare(wanted.stream().flatMap(term -> term.arguments().stream()).toList());
        List<Term> added = missing(wanted);
        List<String> items =
                added.stream().map(term -> as(writer.write(term), term)).toList();
        nest("SELECT " + (from.isEmpty() ? "" : "*, ") + DuckDbSql.join(", ", items) + sql());
        added.forEach(term -> computed.put(term, columnFor(term)));
    }

    private List<Term> missing(List<Term> terms) {
        return terms.stream()
                .filter(term -> !(term instanceof Term.Input) && !computed.containsKey(term))
                .toList();
    }

    /** GROUPING must name the keys exactly as the GROUP BY clause writes them. */
    private String aggregateSql(Term aggregate, Map<Term, Term> keys) {
        if (!(aggregate instanceof Term.Aggregate call && call.sql().equals(Term.Aggregate.GROUPING))) {
            return writer.write(aggregate);
        }
        if (!keys.keySet().containsAll(call.arguments())) {
            throw SqlException.invalid("Each argument of GROUPING must be a key of the GROUP BY.");
        }
        return "grouping("
                + writer.write(
                        ", ",
                        call.arguments().stream()
                                .map(key -> requireNonNull(keys.get(key)))
                                .toList()) + ")::BIGINT";
    }

    /** Rows are grouped by the key of a VARIANT or TIMESTAMP_TZ, and each group shows one of its values. ROLLUP makes the key NULL. */
    private String groupValue(Term value, Term key) {
        return value.equals(key)
                ? writer.write(value)
                : "CASE WHEN " + writer.write(key) + " IS NOT NULL THEN any_value(" + writer.write(value) + ") END";
    }

    private void checkGrouped(List<Term> terms, Set<Term> keys) {
        Predicate<Term> isGrouped = term -> keys.contains(term) || isAggregate(term);
        Predicate<Term> belongsToRow = term -> (term instanceof Term.Input && source.hasColumn(term))
                || (term.isVolatile() && computed.containsKey(term));
        for (Term term : Terms.outermost(terms, isGrouped.or(belongsToRow))) {
            if (!isGrouped.test(term)) {
                String subject = term instanceof Term.Input column
                        ? "The column " + symbols.userName(column)
                        : "A random value of each row";
                throw new SqlException(
                        "000979", "42601", subject + " must be in GROUP BY or inside an aggregate function.", null);
            }
        }
    }

    private String as(String sql, Term term) {
        return sql + " AS " + symbols.sqlName(columnFor(term));
    }

    private void nest(String query) {
        DuckDbSql.checkSize(query.length());
        from = "(" + query + ") AS " + translation.uniqueName("");
        conditions.clear();
    }
}
