package dev.penstock.query.translation;

import dev.penstock.expressions.binder.Binder;
import dev.penstock.expressions.functions.Coercions;
import dev.penstock.expressions.tree.Term;
import dev.penstock.expressions.types.TypeRules;
import dev.penstock.query.scan.Restriction;
import dev.penstock.query.scan.Restriction.Kind;
import dev.penstock.query.scan.RowSource;
import dev.penstock.query.scan.Scan;
import dev.penstock.sql.tree.Expression;
import dev.penstock.store.definitions.TableColumn;
import dev.penstock.store.types.ColumnType;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Tells scans what a WHERE clause demands of their columns, so that they can skip segments and rows.
 *
 * <p>This holds under outer joins too. Each of these conditions fails on NULL, so the rows that a join pads with NULLs
 * in place of the skipped ones are dropped by the same clause.
 */
record Pushdown(Scope scope, Binder binder, Translation translation) {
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

    /**
     * Restricts a column by the constants that it is compared with. {@code kinds} has one entry for each constant, or
     * one for all.
     */
    private void restrict(Expression operand, List<Expression> others, List<Kind> kinds) {
        Field.Origin origin = operand instanceof Expression.Column column
                ? scope.inFrom(column).map(Field::origin).orElse(null)
                : null;
        if (origin == null || others.size() > MAX_CONSTANTS || Positions.hasSubquery(others)) {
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
        List<Term> operands = Stream.concat(Stream.of(operand), others.stream())
                .map(binder::bind)
                .toList();
        List<Term> terms =
                Coercions.unifyForComparison(operands, translation.zone()).subList(1, operands.size());
        // A TIMESTAMP_TZ is compared, and has its bounds, by its instant.
        ColumnType stored = restricted.type() instanceof ColumnType.TimestampTz timestamp
                ? timestamp.instantType()
                : restricted.type();
        ColumnType compared = terms.get(0).type();
        if (!terms.stream().allMatch(Term::isConstant) || !ordersAlike(stored, compared)) {
            return;
        }
        List<String> constants = terms.stream().map(translation.writer()::write).toList();
        // A zoned and an unzoned timestamp that compare as equal are stored less than a day apart.
        long slack = TypeRules.isZoned(stored) == TypeRules.isZoned(compared)
                ? 0
                : Duration.ofDays(1).toNanos() / TypeRules.nanosPerUnit(stored);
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
        // The bounds of a VARIANT column are those of its text, which is not how its values compare.
        return !(stored instanceof ColumnType.Json)
                && stored.getClass() == compared.getClass()
                && (!TypeRules.isTemporal(stored)
                        || TypeRules.nanosPerUnit(stored) == TypeRules.nanosPerUnit(compared));
    }
}
