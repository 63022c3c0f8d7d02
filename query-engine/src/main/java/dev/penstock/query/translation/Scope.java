package dev.penstock.query.translation;

import dev.penstock.expressions.names.Suggestions;
import dev.penstock.expressions.tree.Term;
import dev.penstock.expressions.tree.Terms;
import dev.penstock.sql.parser.SqlText;
import dev.penstock.sql.tree.Expression;
import dev.penstock.sql.tree.Name;
import dev.penstock.sql.tree.Query;
import dev.penstock.sql.tree.SqlException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What names mean in one place of a query. As in Snowflake, a column wins over an alias of the select list, and both
 * win over the enclosing query.
 *
 * @param steps the steps of the SELECT that has the aliases, or null where there are none
 * @param usedBySubqueries collects the columns and aliases of this scope that subqueries refer to
 */
record Scope(
        @Nullable Scope outer,
        From from,
        List<Field> aliases,
        List<WithEntry> withEntries,
        @Nullable SelectSteps steps,
        List<Term> usedBySubqueries) {
    static Scope empty() {
        return new Scope(null, From.NOTHING, List.of(), List.of(), null, new ArrayList<>());
    }

    Scope inner(From clause) {
        return new Scope(this, clause, List.of(), withEntries, null, new ArrayList<>());
    }

    Scope inner(From clause, List<Field> selectAliases, SelectSteps selectSteps) {
        return new Scope(this, clause, selectAliases, withEntries, selectSteps, new ArrayList<>());
    }

    /** An entry of an enclosing WITH clause. The supplier gives the query that reads it. */
    record WithEntry(Query.NamedQuery syntax, Supplier<Output> reference) {}

    Scope with(Query.NamedQuery named, Supplier<Output> reference) {
        List<WithEntry> extended = new ArrayList<>(withEntries);
        extended.add(0, new WithEntry(named, reference));
        return new Scope(outer, from, aliases, extended, steps, usedBySubqueries);
    }

    /** A query that reads the innermost WITH entry of that name, if there is one. */
    Optional<Output> namedQuery(String name) {
        return withEntries.stream()
                .filter(entry -> entry.syntax().name().equals(name))
                .findFirst()
                .map(entry -> entry.reference().get());
    }

    /** Wraps a query in this scope's WITH entries, so that it can run by itself. */
    Query withNamedQueries(Query query) {
        Query wrapped = query;
        for (WithEntry entry : withEntries) {
            wrapped = new Query(List.of(entry.syntax()), wrapped, List.of(), null, 0);
        }
        return wrapped;
    }

    Term resolve(Expression.Column column) {
        for (Scope scope = this; scope != null; scope = scope.outer) {
            Optional<Field> found = scope.inFrom(column);
            if (found.isEmpty() && column.table() == null) {
                found = Field.find(scope.aliases, column.name(), column.position());
            }
            if (found.isPresent()) {
                return scope.usedBySubqueries == usedBySubqueries
                        ? found.get().term()
                        : scope.passToSubquery(found.get().term());
            }
        }
        String written = (column.table() == null ? "" : column.table() + ".") + SqlText.identifier(column.name());
        throw new SqlException(
                "000904", "42000", "Invalid identifier " + written + "." + advice(column), column.position());
    }

    /** Whether this query or an enclosing one has a table or alias of that name. */
    boolean hasTable(Name name) {
        return from.member(name).isPresent() || (outer != null && outer.hasTable(name));
    }

    /** A field of a stage, or else the column at that position. */
    Term resolve(Expression.Positional positional) {
        Expression.Column column =
                new Expression.Column(positional.table(), "$" + positional.number(), positional.position());
        List<Field> shown = Field.shown(fieldsOf(positional.table()));
        boolean ofStage = shown.stream().anyMatch(field -> field.name().equals("$1"));
        return !ofStage && positional.number() <= shown.size()
                ? shown.get(positional.number() - 1).term()
                : resolve(column);
    }

    List<Field> fieldsOf(@Nullable Name table) {
        return table == null
                ? from.fields()
                : from.member(table).map(From.Member::fields).orElse(List.of());
    }

    /** The column, if this query's own FROM clause has it. */
    Optional<Field> inFrom(Expression.Column column) {
        return Field.find(fieldsOf(column.table()), column.name(), column.position());
    }

    /**
     * Binds an aggregate. As in standard SQL, it belongs to the innermost query whose columns it reads. If that is an
     * enclosing query, this one uses the aggregate's result, and not those columns.
     */
    Term placeAggregate(Supplier<Term> binding) {
        List<Scope> scopes =
                Stream.iterate(this, Objects::nonNull, Scope::outer).toList();
        List<Integer> usedBefore =
                scopes.stream().map(scope -> scope.usedBySubqueries.size()).toList();
        Term aggregate = binding.get();
        List<Term> columns = Terms.outermost(List.of(aggregate), Term.Input.class::isInstance);
        for (int level = 0; level < scopes.size(); level++) {
            Scope owner = scopes.get(level);
            if (columns.stream().anyMatch(owner.from::hasColumn)) {
                if (level == 0) {
                    break;
                }
                owner.usedBySubqueries
                        .subList(usedBefore.get(level), owner.usedBySubqueries.size())
                        .clear();
                return owner.passToSubquery(aggregate);
            }
        }
        return aggregate;
    }

    /**
     * A subquery sees an alias as a column that this query computes. Its expression cannot be written in the subquery,
     * where an aggregate would count other rows and RANDOM would give another value.
     */
    Term passToSubquery(Term term) {
        usedBySubqueries.add(term);
        return steps == null || term instanceof Term.Literal ? term : steps.columnFor(term);
    }

    private String advice(Expression.Column column) {
        if (column.table() != null && from.member(column.table()).isEmpty()) {
            return " The FROM clause has no table or alias " + column.table() + ".";
        }
        List<String> names = from.fields().stream()
                .map(field -> SqlText.identifier(field.name()))
                .toList();
        return Suggestions.didYouMean(column.name(), names);
    }
}
