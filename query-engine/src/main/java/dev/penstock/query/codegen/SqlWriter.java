package dev.penstock.query.codegen;

import static java.util.Objects.requireNonNull;

import dev.penstock.expressions.tree.Call;
import dev.penstock.expressions.tree.Term;
import dev.penstock.expressions.tree.Terms;
import dev.penstock.sql.tree.SqlException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Writes typed trees as DuckDB's SQL. A call that has a template fills it. Calls that have none go back to Java, and
 * those that are nested in each other do so together, as one {@link KernelCall}.
 */
public final class SqlWriter {
    private static final Pattern PLACEHOLDER = Pattern.compile("\\{([0-9]+|kernel)}");

    /** Native SQL up to this length is cheaper to repeat than to bind to a variable. */
    private static final int MAX_REPEATED_CHARACTERS = 200;

    /** SQL that can be an operand without parentheses. It is costly if it runs a kernel or a subquery. */
    private record Sql(String text, boolean isCostly) {}

    private final QuerySymbols symbols;
    private final Map<Term, Term.Input> columns;

    /** The terms that an enclosing lambda has bound, with the names of its variables. */
    private final Map<Term, String> variables = new HashMap<>();

    /** {@code columns} holds the terms that an earlier step of the query has computed, with their columns. */
    public SqlWriter(QuerySymbols symbols, Map<Term, Term.Input> columns) {
        this.symbols = symbols;
        this.columns = columns;
    }

    /** The SQL can be an operand without parentheses. */
    public String write(Term term) {
        return sql(term).text();
    }

    public String write(String separator, List<? extends Term> terms) {
        return DuckDbSql.join(separator, terms.stream().map(this::write).toList());
    }

    private Sql sql(Term term) {
        Sql sql = build(term);
        symbols.charge(sql.text().length());
        return sql;
    }

    private Sql build(Term term) {
        if (isNamed(term)) {
            Term.Input column = columns.get(term);
            return new Sql(column == null ? requireNonNull(variables.get(term)) : symbols.sqlName(column), false);
        }
        if (term instanceof Term.Literal literal) {
            return new Sql(DuckDbSql.literal(literal), false);
        }
        if (term instanceof Term.Input input) {
            return new Sql(symbols.sqlName(input), false);
        }
        if (term instanceof Term.Let let) {
            return computingOnce(List.of(let.value()), List.of(let.body()), values -> sql(let.body()));
        }
        if (term instanceof Term.Subquery subquery) {
            return new Sql(
                    "(" + (subquery.operand() == null ? "" : write(subquery.operand())) + subquery.sql() + ")", true);
        }
        if (term instanceof Term.Aggregate aggregate) {
            return fill(aggregate.sql(), aggregate, new HashMap<>());
        }
        Call call = (Call) term;
        String template = call.sql();
        return template == null
                ? kernel(call, true, new HashMap<>())
                : computingOnce(
                        repeatedArguments(template, call), call.arguments(), written -> fill(template, call, written));
    }

    private boolean isNamed(Term term) {
        return columns.containsKey(term) || variables.containsKey(term);
    }

    private static List<Term> repeatedArguments(String template, Call call) {
        if (template.contains(Call.KERNEL)) {
            return call.arguments().stream().distinct().toList();
        }
        Set<String> seen = new HashSet<>();
        return PLACEHOLDER
                .matcher(template)
                .results()
                .filter(placeholder -> !seen.add(placeholder.group(1)))
                .map(placeholder -> call.arguments().get(Integer.parseInt(placeholder.group(1))))
                .distinct()
                .toList();
    }

    /**
     * Writes a body that uses the {@code shared} terms several times. Each that is costly or long becomes a variable of
     * a lambda. The body is given the SQL of the others.
     *
     * @param used all the terms that the body writes
     */
    private Sql computingOnce(List<Term> shared, List<Term> used, Function<Map<Term, Sql>, Sql> body) {
        Map<Term, Sql> written = new HashMap<>();
        Map<Term, Sql> bound = new LinkedHashMap<>();
        for (Term term : shared) {
            Sql value = sql(term);
            boolean isCheap = term instanceof Term.Literal
                    || term instanceof Term.Input
                    || isNamed(term)
                    || (!value.isCostly() && value.text().length() <= MAX_REPEATED_CHARACTERS);
            (isCheap ? written : bound).put(term, value);
        }
        if (bound.isEmpty()) {
            return body.apply(written);
        }
        // DuckDB allows no subquery in a lambda.
        if (anyLeftToWrite(used, bound.keySet(), Term.Subquery.class::isInstance)) {
            if (anyLeftToWrite(List.copyOf(bound.keySet()), Set.of(), Term::isVolatile)) {
                throw SqlException.invalid(
                        "A random value cannot be compared with a subquery here. Compute it in a subquery of FROM.");
            }
            written.putAll(bound);
            return body.apply(written);
        }
        List<String> names = new ArrayList<>();
        for (Term term : bound.keySet()) {
            String name = "v" + variables.size();
            variables.put(term, name);
            names.add(name);
        }
        Sql result = body.apply(written);
        variables.keySet().removeAll(bound.keySet());
        String values =
                DuckDbSql.join(", ", bound.values().stream().map(Sql::text).toList());
        return new Sql("invoke(lambda " + String.join(", ", names) + ": " + result.text() + ", " + values + ")", true);
    }

    /** Whether a node matches, leaving out those that have a name or are {@code except}, and all below those. */
    private boolean anyLeftToWrite(List<Term> roots, Set<Term> except, Predicate<Term> matches) {
        Predicate<Term> isLeftOut = term -> isNamed(term) || except.contains(term);
        return !Terms.outermost(roots, isLeftOut.or(matches)).stream().allMatch(isLeftOut);
    }

    private Sql fill(String template, Term call, Map<Term, Sql> written) {
        StringBuilder text = new StringBuilder("(");
        boolean isCostly = false;
        int copied = 0;
        for (Matcher placeholder = PLACEHOLDER.matcher(template); placeholder.find(); copied = placeholder.end()) {
            text.append(template, copied, placeholder.start());
            if (placeholder.group().equals(Call.KERNEL)) {
                // This is not counted as costly, because few rows get to it.
                text.append(kernel((Call) call, false, written).text());
            } else {
                Sql argument = written(call.arguments().get(Integer.parseInt(placeholder.group(1))), written);
                text.append(argument.text());
                isCostly |= argument.isCostly();
            }
            DuckDbSql.checkSize(text.length());
        }
        return new Sql(
                text.append(template, copied, template.length()).append(')').toString(), isCostly);
    }

    private Sql written(Term term, Map<Term, Sql> written) {
        Sql sql = written.get(term);
        if (sql == null) {
            sql = sql(term);
            written.put(term, sql);
        }
        return sql;
    }

    /** Calls the kernel. If it {@code fuses}, the calls below it that need Java as well are evaluated with it. */
    private Sql kernel(Call root, boolean fuses, Map<Term, Sql> written) {
        Predicate<Term> isParameter = term -> !(term instanceof Term.Literal) && !(fuses && staysInJava(term));
        List<Term> parameters = Terms.outermost(root.arguments(), isParameter);
        boolean isVolatile = anyLeftToWrite(List.of(root), Set.copyOf(parameters), Term::isVolatile);
        List<String> values = new ArrayList<>();
        for (Term parameter : parameters) {
            values.add(written(parameter, written).text());
        }
        return new Sql(symbols.kernel(root, parameters, isVolatile).sql(values, isVolatile), true);
    }

    private boolean staysInJava(Term term) {
        return term instanceof Call call && !isNamed(call) && (call.sql() == null || "{0}".equals(call.sql()));
    }
}
