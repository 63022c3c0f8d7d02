package dev.penstock.sql.parser;

import static dev.penstock.sql.parser.DepthCounter.each;

import dev.penstock.sql.grammar.StatementParser.PivotContext;
import dev.penstock.sql.grammar.StatementParser.RotationContext;
import dev.penstock.sql.grammar.StatementParser.UnpivotContext;
import dev.penstock.sql.tree.Relation;
import org.jspecify.annotations.Nullable;

/** Builds the syntax tree of a PIVOT or UNPIVOT clause. */
record PivotBuilder(QueryBuilder queries) {
    Relation rotate(Relation source, RotationContext context) {
        Relation.Alias alias = QueryBuilder.alias(context.tableAlias());
        return context.pivot() == null
                ? unpivot(source, context.unpivot(), alias)
                : pivot(source, context.pivot(), alias);
    }

    private Relation pivot(Relation source, PivotContext context, Relation.@Nullable Alias alias) {
        return new Relation.Pivot(
                source,
                Terminals.identifier(context.function),
                Terminals.name(context.measure).last(),
                Terminals.name(context.column).last(),
                values(context),
                context.expression() == null ? null : queries.expression(context.expression()),
                alias,
                Terminals.position(context));
    }

    private Relation.PivotValues values(PivotContext context) {
        if (context.ANY() != null) {
            return new Relation.PivotValues.Any(queries.sortKeys(context.orderBy()));
        }
        return context.query() != null
                ? new Relation.PivotValues.FromQuery(queries.subquery(context.query()))
                : new Relation.PivotValues.Listed(
                        each(context.pivotValue(), value -> queries.single(value.expression(), value.alias())));
    }

    private static Relation unpivot(Relation source, UnpivotContext context, Relation.@Nullable Alias alias) {
        return new Relation.Unpivot(
                source,
                context.INCLUDE() != null,
                Terminals.identifier(context.valueColumn),
                Terminals.identifier(context.nameColumn),
                each(context.unpivoted(), column -> QueryBuilder.renaming(column.identifier(), column.alias())),
                alias,
                Terminals.position(context));
    }
}
