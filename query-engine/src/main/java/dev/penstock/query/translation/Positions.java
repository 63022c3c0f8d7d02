package dev.penstock.query.translation;

import static dev.penstock.sql.tree.SyntaxTrees.all;

import dev.penstock.sql.tree.Expression;
import dev.penstock.sql.tree.Query;
import dev.penstock.sql.tree.QueryBody.Select;
import dev.penstock.sql.tree.Relation;
import dev.penstock.sql.tree.SelectItem;
import java.util.List;
import java.util.stream.Stream;

/** Searches a statement's syntax tree, chiefly for the fields of staged files that it uses. */
final class Positions {
    private Positions() {}

    /** The highest {@code $n} anywhere in a statement, and at least 1. */
    static int highest(Record statement) {
        return all(Expression.Positional.class, statement).stream()
                .mapToInt(Expression.Positional::number)
                .max()
                .orElse(1);
    }

    /** Whether the SELECT that reads a stage uses {@code *}, PIVOT or UNPIVOT on its columns. {@code COUNT(*)} does not count. */
    static boolean selectsEveryField(Record statement, Relation.Stage stage) {
        boolean isRotated = Stream.concat(
                        all(Relation.Pivot.class, statement).stream().map(Relation.Pivot::source),
                        all(Relation.Unpivot.class, statement).stream().map(Relation.Unpivot::source))
                .anyMatch(source -> reads(source, stage));
        return isRotated
                || all(Select.class, statement).stream()
                        .filter(select -> select.from().stream().anyMatch(relation -> reads(relation, stage)))
                        .anyMatch(select -> select.items().stream().anyMatch(SelectItem.AllColumns.class::isInstance)
                                || all(Expression.Call.class, select.items()).stream()
                                        .anyMatch(Positions::takesEveryColumn));
    }

    static boolean hasSubquery(List<Expression> expressions) {
        return !all(Query.class, expressions).isEmpty();
    }

    private static boolean reads(Relation relation, Relation.Stage stage) {
        if (relation instanceof Relation.Sample sample) {
            return reads(sample.source(), stage);
        }
        return relation instanceof Relation.Join join
                ? reads(join.left(), stage) || reads(join.right(), stage)
                : relation.equals(stage);
    }

    private static boolean takesEveryColumn(Expression.Call call) {
        return call.modifiers().contains(Expression.Call.Modifier.STAR)
                && !call.function().equalsIgnoreCase("COUNT");
    }
}
