package dev.penstock.query.translation;

import static dev.penstock.expressions.functions.terms.TypeRules.BOOLEAN;

import dev.penstock.expressions.functions.terms.TypeRules;
import dev.penstock.expressions.names.Types;
import dev.penstock.query.external.ExternalTables;
import dev.penstock.query.functions.CallSite;
import dev.penstock.query.functions.Functions;
import dev.penstock.query.rows.ResultColumn;
import dev.penstock.query.terms.Arithmetic;
import dev.penstock.query.terms.Casts;
import dev.penstock.query.terms.Choices;
import dev.penstock.query.terms.Coercions;
import dev.penstock.query.terms.Concatenation;
import dev.penstock.query.terms.KernelCall;
import dev.penstock.query.terms.Term;
import dev.penstock.sql.tree.Expression;
import dev.penstock.sql.tree.Expression.Binary;
import dev.penstock.sql.tree.Expression.Comparison;
import dev.penstock.sql.tree.Query;
import dev.penstock.sql.tree.SqlException;
import dev.penstock.store.types.ColumnType;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** Translates the expressions of one scope. */
record ExpressionTranslator(QueryTranslator queries, Scope scope) implements CallSite {
    private static final int MAX_NATIVE_PATTERN_LENGTH = 64;

    @Override
    public Instant now() {
        return queries.translation().environment().now();
    }

    @Override
    public ExternalTables externals() {
        return queries.translation().environment().externals();
    }

    @Override
    public Term translate(Expression expression) {
        return queries.translation().charge(term(expression));
    }

    @Override
    public List<Term> namesAndValues() {
        return Field.shown(scope.from().fields()).stream()
                .flatMap(field -> Stream.of(Term.text(field.name()), field.term()))
                .toList();
    }

    private Term term(Expression expression) {
        if (expression instanceof Expression.Column column) {
            return scope.resolve(column).term();
        }
        if (expression instanceof Expression.Positional positional) {
            return scope.resolve(positional).term();
        }
        if (expression instanceof Expression.Path path) {
            return path(path);
        }
        if (expression instanceof Expression.Default word) {
            throw SqlException.invalid("DEFAULT can stand only in the VALUES of an INSERT.", word.position());
        }
        if (expression instanceof Expression.NumberLiteral number) {
            return Term.number(number.value());
        }
        if (expression instanceof Expression.TextLiteral text) {
            return Term.text(text.value());
        }
        if (expression instanceof Expression.BooleanLiteral bool) {
            return Term.of(BOOLEAN, "%b::BOOLEAN", bool.value());
        }
        if (expression instanceof Expression.NullLiteral) {
            return Term.NULL;
        }
        if (expression instanceof Expression.Call call) {
            return Functions.call(call, this);
        }
        if (expression instanceof Expression.Cast cast) {
            return (cast.lenient() ? Casts.LENIENT : Casts.STRICT)
                    .convert(translate(cast.operand()), Types.resolve(cast.type()));
        }
        if (expression instanceof Binary binary) {
            return binary(binary);
        }
        if (expression instanceof Expression.Negate negate) {
            return Arithmetic.negate(translate(negate.operand()));
        }
        if (expression instanceof Expression.Case choice) {
            return choice(choice);
        }
        if (expression instanceof Expression.Subquery subquery) {
            Output output = singleColumn(subquery.query());
            return Term.of(output.types().get(0), "%s", output.sql());
        }
        if (expression instanceof Expression.Interval interval) {
            throw SqlException.invalid(
                    "An INTERVAL can only be added to, or subtracted from, a date or time.", interval.position());
        }
        return Term.of(BOOLEAN, "%s", predicate(expression));
    }

    Term condition(Expression expression) {
        return Coercions.condition(translate(expression));
    }

    /** An operand and what it is compared with, in the type that they meet in. */
    List<Term> unified(Expression operand, List<Expression> others) {
        return Coercions.unify(Stream.concat(Stream.of(operand), others.stream())
                .map(this::translate)
                .toList());
    }

    private String predicate(Expression expression) {
        if (expression instanceof Expression.And and) {
            return Term.join(
                    " AND ", and.operands().stream().map(this::condition).toList());
        }
        if (expression instanceof Expression.Or or) {
            return Term.join(" OR ", or.operands().stream().map(this::condition).toList());
        }
        if (expression instanceof Expression.Not not) {
            return "NOT " + condition(not.operand());
        }
        if (expression instanceof Comparison comparison) {
            return Term.join(spelling(comparison.operator()), unified(comparison.left(), List.of(comparison.right())));
        }
        if (expression instanceof Expression.IsNull test) {
            return translate(test.operand()) + " IS NULL";
        }
        if (expression instanceof Expression.Between between) {
            List<Term> terms = unified(between.operand(), List.of(between.low(), between.high()));
            return terms.get(0) + " BETWEEN " + terms.get(1) + " AND " + terms.get(2);
        }
        if (expression instanceof Expression.InList in) {
            List<Term> terms = unified(in.operand(), in.candidates());
            List<Term> candidates = terms.subList(1, terms.size());
            String list = ConstantRows.suits(in.candidates())
                    ? ConstantRows.of(
                                    candidates.stream().map(List::of).toList(),
                                    List.of(new ResultColumn(
                                            "candidate", terms.get(0).type())),
                                    queries.translation())
                            .sql()
                    : Term.join(", ", candidates);
            return terms.get(0) + " IN (" + list + ")";
        }
        if (expression instanceof Expression.InQuery in) {
            Term operand = translate(in.operand());
            Output candidates = singleColumn(in.query());
            ColumnType type =
                    TypeRules.common(operand.type(), candidates.types().get(0));
            return Casts.cast(operand, type) + " IN ("
                    + candidates.converted(List.of(type), queries.translation()).sql() + ")";
        }
        if (expression instanceof Expression.Like like) {
            return like(like);
        }
        return "EXISTS ("
                + queries.query(((Expression.Exists) expression).query(), scope).sql() + ")";
    }

    /** DuckDB cannot be cancelled within one value, so a pattern that may be long goes to the kernel, which can. */
    private String like(Expression.Like like) {
        String operator = like.ignoreCase() ? "ILIKE" : "LIKE";
        Term text = Coercions.text(translate(like.operand()));
        Term pattern = Coercions.text(translate(like.pattern()));
        if (pattern.literal() == null || pattern.literal().length() > MAX_NATIVE_PATTERN_LENGTH) {
            return KernelCall.apply(
                            operator, List.of(text, pattern, Term.text(Objects.requireNonNullElse(like.escape(), ""))))
                    .sql();
        }
        return text + " " + operator + " " + pattern
                + (like.escape() == null ? "" : " ESCAPE " + Term.text(like.escape()));
    }

    private static String spelling(Comparison.Operator operator) {
        return switch (operator) {
            case EQUAL -> " = ";
            case NOT_EQUAL -> " <> ";
            case LESS -> " < ";
            case LESS_OR_EQUAL -> " <= ";
            case GREATER -> " > ";
            case GREATER_OR_EQUAL -> " >= ";
            case DISTINCT_FROM -> " IS DISTINCT FROM ";
        };
    }

    private Term path(Expression.Path path) {
        Term value = translate(path.operand());
        for (Expression.Path.Step step : path.steps()) {
            Term selector = step instanceof Expression.Path.Key key
                    ? Term.text(key.name())
                    : Term.number(BigDecimal.valueOf(((Expression.Path.Index) step).index()));
            value = KernelCall.apply("GET", List.of(value, selector));
        }
        return value;
    }

    private Term binary(Binary binary) {
        boolean adds = binary.operator() == Binary.Operator.ADD;
        if (binary.right() instanceof Expression.Interval interval
                && (adds || binary.operator() == Binary.Operator.SUBTRACT)) {
            return Intervals.shift(translate(binary.left()), interval, !adds);
        }
        if (binary.left() instanceof Expression.Interval interval && adds) {
            return Intervals.shift(translate(binary.right()), interval, false);
        }
        Term left = translate(binary.left());
        Term right = translate(binary.right());
        return switch (binary.operator()) {
            case ADD -> Arithmetic.add(left, right);
            case SUBTRACT -> Arithmetic.subtract(left, right);
            case MULTIPLY -> Arithmetic.multiply(left, right);
            case DIVIDE -> Arithmetic.divide(left, right);
            case MODULO -> Arithmetic.modulo(left, right);
            case CONCATENATE -> Concatenation.of(List.of(left, right));
        };
    }

    private Term choice(Expression.Case choice) {
        Term subject = choice.subject() == null ? null : translate(choice.subject());
        List<Term> conditions = new ArrayList<>();
        List<Term> results = new ArrayList<>();
        for (Expression.Case.When branch : choice.branches()) {
            Term condition = translate(branch.condition());
            conditions.add(
                    subject == null
                            ? condition
                            : Term.of(BOOLEAN, "%s", Term.join(" = ", Coercions.unify(List.of(subject, condition)))));
            results.add(translate(branch.result()));
        }
        return Choices.firstOf(
                conditions, results, choice.otherwise() == null ? Term.NULL : translate(choice.otherwise()));
    }

    private Output singleColumn(Query query) {
        Output output = queries.query(query, scope);
        if (output.columns().size() != 1) {
            throw SqlException.invalid("A subquery in an expression must give one column, not "
                    + output.columns().size() + ".");
        }
        return output;
    }
}
