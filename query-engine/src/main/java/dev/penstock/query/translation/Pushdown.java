package dev.penstock.query.translation;

import dev.penstock.expressions.functions.terms.TypeRules;
import dev.penstock.query.functions.Functions;
import dev.penstock.query.scan.Restriction;
import dev.penstock.query.scan.Restriction.Kind;
import dev.penstock.query.scan.RowSource;
import dev.penstock.query.scan.Scan;
import dev.penstock.query.terms.DatePart;
import dev.penstock.query.terms.Moments;
import dev.penstock.query.terms.Term;
import dev.penstock.sql.tree.Expression;
import dev.penstock.store.definitions.TableColumn;
import dev.penstock.store.types.ColumnType;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * Tells scans what a WHERE clause demands of their columns, so that they can skip segments and rows.
 *
 * <p>This holds under outer joins too. Each of these conditions fails on NULL, so the rows that a join pads with NULLs
 * in place of the skipped ones are dropped by the same clause.
 */
record Pushdown(Scope scope, ExpressionTranslator expressions) {
    private static final int MAX_CONSTANTS = 1000;

    void restrictBy(Expression condition) {
        if (condition instanceof Expression.And and) {
            and.operands().forEach(this::restrictBy);
        } else if (condition instanceof Expression.Between between) {
            restrict(between.operand(), List.of(between.low(), between.high()), List.of(Kind.AT_LEAST, Kind.AT_MOST));
        } else if (condition instanceof Expression.InList in) {
            restrict(in.operand(), in.candidates(), List.of(Kind.ONE_OF));
        } else if (condition instanceof Expression.Comparison comparison) {
            switch (comparison.operator()) {
                case EQUAL -> restrictEitherSide(comparison, Kind.ONE_OF, Kind.ONE_OF);
                case LESS, LESS_OR_EQUAL -> restrictEitherSide(comparison, Kind.AT_MOST, Kind.AT_LEAST);
                case GREATER, GREATER_OR_EQUAL -> restrictEitherSide(comparison, Kind.AT_LEAST, Kind.AT_MOST);
                case NOT_EQUAL, DISTINCT_FROM -> {}
            }
        }
    }

    private void restrictEitherSide(Expression.Comparison comparison, Kind left, Kind right) {
        restrict(comparison.left(), List.of(comparison.right()), List.of(left));
        restrict(comparison.right(), List.of(comparison.left()), List.of(right));
    }

    /** There is a kind for each of the others, or one for all of them. */
    private void restrict(Expression operand, List<Expression> others, List<Kind> kinds) {
        Field.Origin origin = operand instanceof Expression.Column column
                ? scope.inFrom(column).map(Field::origin).orElse(null)
                : null;
        if (origin == null || others.size() > MAX_CONSTANTS || !others.stream().allMatch(Pushdown::isConstant)) {
            return;
        }
        Optional<RowSource> source = origin.scan().sourceAt(origin.index());
        if (source.isPresent()) {
            if (source.get() == RowSource.FILE_NAME && kinds.equals(List.of(Kind.ONE_OF))) {
                restrictToFiles(origin.scan(), others);
            }
            return;
        }
        TableColumn restricted = origin.scan().table().columns().get(origin.index());
        List<Term> constants = expressions.unified(operand, others).subList(1, others.size() + 1);
        ColumnType stored = restricted.type();
        ColumnType compared = constants.get(0).type();
        if (!ordersAlike(stored, compared)) {
            return;
        }
        // No time zone is more than a day from UTC.
        long slack =
                TypeRules.isZoned(stored) == TypeRules.isZoned(compared) ? 0 : Moments.unitsIn(DatePart.DAY, stored);
        for (int index = 0; index < kinds.size(); index++) {
            origin.scan()
                    .restrict(new Restriction(
                            restricted,
                            kinds.get(index),
                            kinds.size() == 1 ? constants : List.of(constants.get(index)),
                            slack));
        }
    }

    private static void restrictToFiles(Scan scan, List<Expression> names) {
        if (names.stream().allMatch(Expression.TextLiteral.class::isInstance)) {
            scan.restrictToFiles(names.stream()
                    .map(name -> ((Expression.TextLiteral) name).value())
                    .collect(Collectors.toSet()));
        }
    }

    private static boolean ordersAlike(ColumnType stored, ColumnType compared) {
        if (TypeRules.isExact(stored)) {
            return TypeRules.isExact(compared);
        }
        return stored.getClass() == compared.getClass()
                && (!TypeRules.isTemporal(stored) || Moments.unit(stored) == Moments.unit(compared));
    }

    private static boolean isConstant(Expression expression) {
        if (expression instanceof Expression.Cast cast) {
            return isConstant(cast.operand());
        }
        if (expression instanceof Expression.Binary binary) {
            return isConstant(binary.left()) && isConstant(binary.right());
        }
        if (expression instanceof Expression.Call call) {
            return Functions.isScalar(call.function())
                    && call.arguments().stream()
                            .skip(Functions.startsWithDatePart(call.function()) ? 1 : 0)
                            .allMatch(Pushdown::isConstant);
        }
        return expression instanceof Expression.NumberLiteral
                || expression instanceof Expression.TextLiteral
                || expression instanceof Expression.BooleanLiteral
                || expression instanceof Expression.NullLiteral
                || expression instanceof Expression.Interval;
    }
}
