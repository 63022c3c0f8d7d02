package dev.penstock.sql.tree;

import java.math.BigDecimal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A source of rows in a FROM clause. */
public sealed interface Relation {
    /** A table or a common table expression. {@code point} is its AT or BEFORE clause. */
    record Table(Name name, @Nullable Alias alias, @Nullable PointInTime point) implements Relation {
        public Table(Name name, @Nullable Alias alias) {
            this(name, alias, null);
        }
    }

    record Derived(Query query, @Nullable Alias alias) implements Relation {}

    /** The values that a driver bound for a batch INSERT, as text: one column for each placeholder. */
    record Batch(List<List<@Nullable String>> columns) implements Relation {
        /** A dummy position for the nodes that binding adds to a statement. */
        public static final Position NOWHERE = new Position(1, 1);

        /** The name of the column that holds a placeholder's values. Placeholders count from 1. */
        public static String columnName(int placeholder) {
            return ":" + placeholder;
        }

        /** Omits the values, which may be secrets. */
        @Override
        public String toString() {
            return "Batch[...]";
        }
    }

    /** Staged files, with the options in parentheses after their location. */
    record Stage(
            StagePath location,
            List<Option> options,
            @Nullable Alias alias) implements Relation {}

    /** {@code TABLE(f(...))} or {@code LATERAL f(...)}. Either may use the columns of the entries before it. */
    record Function(
            Name name, List<Argument> arguments, @Nullable Alias alias) implements Relation {
        /** A table function's argument. It has one value, unless it is a {@code list} in parentheses. */
        public record Argument(@Nullable String name, List<Expression> values, boolean list, Position position) {}
    }

    record Join(Kind kind, Relation left, Relation right, Criterion criterion) implements Relation {
        public enum Kind {
            INNER,
            LEFT,
            RIGHT,
            FULL
        }
    }

    /** {@code source PIVOT (function(measure) FOR column IN (values) DEFAULT ON NULL (defaultValue))}. */
    record Pivot(
            Relation source,
            String function,
            String measure,
            String column,
            PivotValues values,
            @Nullable Expression defaultValue,
            @Nullable Alias alias,
            Position position)
            implements Relation {}

    /** The values that a PIVOT turns into columns. */
    sealed interface PivotValues {
        record Listed(List<SelectItem.Single> values) implements PivotValues {}

        /** Every value that the source has. */
        record Any(List<SortKey> orderBy) implements PivotValues {}

        record FromQuery(Query query) implements PivotValues {}
    }

    /** {@code source UNPIVOT (valueColumn FOR nameColumn IN (columns))}. A column with no alias is renamed to itself. */
    record Unpivot(
            Relation source,
            boolean includesNulls,
            String valueColumn,
            String nameColumn,
            List<SelectItem.Renaming> columns,
            @Nullable Alias alias,
            Position position)
            implements Relation {}

    /** A random sample of the source: {@code size} rows if it {@code countsRows}, and otherwise that percentage. */
    record Sample(Relation source, BigDecimal size, boolean countsRows) implements Relation {}

    /** How a join pairs rows. A cross join is an inner join on TRUE. */
    sealed interface Criterion {
        record On(Expression condition) implements Criterion {}

        record Using(List<String> columns, Position position) implements Criterion {}

        record Natural(Position position) implements Criterion {}
    }

    /** {@code columns} renames the relation's first columns, and is usually empty. */
    record Alias(String name, List<String> columns, Position position) {}
}
