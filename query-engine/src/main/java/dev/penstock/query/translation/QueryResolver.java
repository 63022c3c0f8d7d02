package dev.penstock.query.translation;

import static dev.penstock.expressions.types.TypeRules.BOOLEAN;

import dev.penstock.expressions.binder.Binder;
import dev.penstock.expressions.binder.Resolver;
import dev.penstock.expressions.functions.Coercions;
import dev.penstock.expressions.functions.Comparisons;
import dev.penstock.expressions.functions.QuerySession;
import dev.penstock.expressions.functions.SequenceCalls;
import dev.penstock.expressions.names.Names;
import dev.penstock.expressions.names.SequenceNames;
import dev.penstock.expressions.tree.Term;
import dev.penstock.expressions.tree.Terms;
import dev.penstock.query.codegen.SqlWriter;
import dev.penstock.query.rows.ResultColumn;
import dev.penstock.sql.tree.Expression;
import dev.penstock.sql.tree.Name;
import dev.penstock.sql.tree.Query;
import dev.penstock.sql.tree.SqlException;
import dev.penstock.store.definitions.Sequence;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Resolves names and translates subqueries for the binder, in one scope of a query. */
final class QueryResolver implements Resolver, Resolver.QueryFeatures {
    private final QueryTranslator queries;
    private final Translation translation;
    private final Scope scope;

    QueryResolver(QueryTranslator queries, Scope scope) {
        this.queries = queries;
        this.translation = queries.translation();
        this.scope = scope;
    }

    static Binder binder(QueryTranslator queries, Scope scope) {
        return new Binder(
                new QueryResolver(queries, scope), queries.translation().zone());
    }

    /**
     * Binds a condition that filters rows as the list of its conjuncts. These are written as a plain AND, in which DuckDB
     * can find join keys, and which it may evaluate in any order.
     */
    static List<Term> conjuncts(@Nullable Expression condition, Binder binder) {
        if (condition instanceof Expression.And and) {
            return and.operands().stream()
                    .flatMap(operand -> conjuncts(operand, binder).stream())
                    .toList();
        }
        return condition == null
                ? List.of()
                : List.of(binder.withPosition(() -> Coercions.condition(binder.bind(condition))));
    }

    /** Refuses aggregates and window functions in a clause that is evaluated for each row. */
    static List<Term> refuseAggregates(String clause, List<Term> terms) {
        if (Terms.anyMatch(terms, Term.Aggregate.class::isInstance)) {
            throw SqlException.invalid("The " + clause
                    + " clause cannot contain aggregates or window functions. Use HAVING, QUALIFY or a subquery.");
        }
        return terms;
    }

    @Override
    public Term column(Expression reference) {
        Optional<Name> sequence = SequenceNames.in(reference).filter(name -> !scope.hasTable(name));
        if (sequence.isPresent()) {
            return nextValue(sequence.get());
        }
        return reference instanceof Expression.Positional positional
                ? scope.resolve(positional)
                : scope.resolve((Expression.Column) reference);
    }

    @Override
    public Optional<QueryFeatures> query() {
        return Optional.of(this);
    }

    @Override
    public QuerySession session() {
        return translation.environment();
    }

    @Override
    public Term scalarSubquery(Query query) {
        Translated subquery = translate(query);
        ResultColumn column = onlyColumn(subquery.output());
        return new Term.Subquery(
                column.type(), null, subquery.output().sql(), subquery.outerValues(), true, subquery.isVolatile());
    }

    @Override
    public Term exists(Query query) {
        Translated subquery = translate(query);
        return subquery.predicate(null, "EXISTS (" + subquery.output().sql() + ")");
    }

    @Override
    public Term in(Term operand, Query query) {
        Translated subquery = translate(query);
        onlyColumn(subquery.output());
        From candidates = From.of(subquery.output(), List.of(), translation);
        List<Term> keys = Comparisons.equalityKeys(
                List.of(operand, candidates.fields().get(0).term()), translation.zone());
        return subquery.predicate(
                keys.get(0),
                " IN (SELECT " + translation.writer().write(keys.get(1)) + " FROM " + candidates.sql() + ")");
    }

    /**
     * As SQL has it, the result is NULL if no row is equal, but one might be, were its NULLs or the operands' known. Only
     * rows with a NULL are compared one by one.
     */
    @Override
    public Term tupleIn(List<Term> operands, Query query) {
        Translated subquery = translate(query);
        From candidates = From.of(subquery.output(), List.of(), translation);
        if (candidates.fields().size() != operands.size()) {
            throw SqlException.invalid("IN has " + operands.size() + " values on its left, but its subquery gives "
                    + candidates.fields().size() + ".");
        }
        SqlWriter writer = translation.writer();
        List<Term> left = operands.stream().map(scope::passToSubquery).toList();
        List<Term> right = Field.terms(candidates.fields());
        String equal = writer.write(
                " AND ",
                IntStream.range(0, left.size())
                        .mapToObj(index -> Comparisons.equal(left.get(index), right.get(index), translation.zone()))
                        .toList());
        String exists = "EXISTS (SELECT 1 FROM " + candidates.sql() + " WHERE ";
        String mightBeEqual = " IS NULL) AND (" + equal + ") IS NULL)";
        String sql = "CASE WHEN " + exists + equal + ") THEN TRUE WHEN "
                + exists + "(" + writer.write(" IS NULL OR ", right) + mightBeEqual + " OR "
                + exists + "(" + writer.write(" IS NULL OR ", left) + mightBeEqual + " THEN NULL ELSE FALSE END";
        List<Term> outerValues = Stream.concat(operands.stream(), subquery.outerValues().stream())
                .toList();
        return new Term.Subquery(BOOLEAN, null, sql, outerValues, false, subquery.isVolatile());
    }

    @Override
    public Optional<Term> inLongList(Term operand, List<Term> candidates) {
        if (!ConstantRows.suits(candidates)) {
            return Optional.empty();
        }
        List<Term> keys = Comparisons.equalityKeys(
                Stream.concat(Stream.of(operand), candidates.stream()).toList(), translation.zone());
        Output list = ConstantRows.of(
                List.of(keys.subList(1, keys.size())),
                List.of(new Field("candidate", keys.get(0)).column()),
                translation);
        return Optional.of(new Translated(list, List.of(), false).predicate(keys.get(0), " IN (" + list.sql() + ")"));
    }

    @Override
    public Term aggregate(Supplier<Term> binding) {
        return scope.placeAggregate(binding);
    }

    @Override
    public List<Term> namesAndValues() {
        return Field.shown(scope.from().fields()).stream()
                .flatMap(field -> Stream.of(Term.text(field.name()), field.term()))
                .toList();
    }

    private record Translated(Output output, List<Term> outerValues, boolean isVolatile) {
        Term predicate(@Nullable Term operand, String sql) {
            return new Term.Subquery(BOOLEAN, operand, sql, outerValues, false, isVolatile);
        }
    }

    private Term nextValue(Name name) {
        Environment environment = translation.environment();
        Sequence sequence = Names.resolve(Sequence.class, name, environment.namespace(), environment.definitions());
        return SequenceCalls.nextValue(count -> environment.store().sequences().take(sequence, count), sequence.step());
    }

    private Translated translate(Query query) {
        List<Term> used = scope.usedBySubqueries();
        int usedBefore = used.size();
        int volatileBefore = translation.symbols().volatileCalls();
        Output output = queries.query(query, scope);
        return new Translated(
                output,
                List.copyOf(used.subList(usedBefore, used.size())),
                translation.symbols().volatileCalls() > volatileBefore);
    }

    private static ResultColumn onlyColumn(Output subquery) {
        if (subquery.columns().size() != 1) {
            throw SqlException.invalid("A subquery in an expression must give one column, not "
                    + subquery.columns().size() + ".");
        }
        return subquery.columns().get(0);
    }
}
