package dev.penstock.sql.parser;

import static dev.penstock.sql.parser.DepthCounter.each;

import dev.penstock.sql.grammar.SqlLexer;
import dev.penstock.sql.grammar.StatementParser.AliasContext;
import dev.penstock.sql.grammar.StatementParser.ArgumentContext;
import dev.penstock.sql.grammar.StatementParser.ExcludedContext;
import dev.penstock.sql.grammar.StatementParser.ExpressionContext;
import dev.penstock.sql.grammar.StatementParser.ExpressionsContext;
import dev.penstock.sql.grammar.StatementParser.GroupingContext;
import dev.penstock.sql.grammar.StatementParser.IdentifierContext;
import dev.penstock.sql.grammar.StatementParser.IntersectionContext;
import dev.penstock.sql.grammar.StatementParser.JoinContext;
import dev.penstock.sql.grammar.StatementParser.JoinKindContext;
import dev.penstock.sql.grammar.StatementParser.NamedQueryContext;
import dev.penstock.sql.grammar.StatementParser.OrderByContext;
import dev.penstock.sql.grammar.StatementParser.QueryContext;
import dev.penstock.sql.grammar.StatementParser.QueryTermContext;
import dev.penstock.sql.grammar.StatementParser.RelationContext;
import dev.penstock.sql.grammar.StatementParser.RotationContext;
import dev.penstock.sql.grammar.StatementParser.RowLimitContext;
import dev.penstock.sql.grammar.StatementParser.SampleContext;
import dev.penstock.sql.grammar.StatementParser.SelectContext;
import dev.penstock.sql.grammar.StatementParser.SelectItemContext;
import dev.penstock.sql.grammar.StatementParser.SortKeyContext;
import dev.penstock.sql.grammar.StatementParser.SourceContext;
import dev.penstock.sql.grammar.StatementParser.TableAliasContext;
import dev.penstock.sql.grammar.StatementParser.TableCallContext;
import dev.penstock.sql.grammar.StatementParser.UnionContext;
import dev.penstock.sql.grammar.StatementParser.UnionOperatorContext;
import dev.penstock.sql.grammar.StatementParser.ValuesContext;
import dev.penstock.sql.tree.Expression;
import dev.penstock.sql.tree.Grouping;
import dev.penstock.sql.tree.Name;
import dev.penstock.sql.tree.Position;
import dev.penstock.sql.tree.Query;
import dev.penstock.sql.tree.QueryBody;
import dev.penstock.sql.tree.QueryBody.SetOperation;
import dev.penstock.sql.tree.Relation;
import dev.penstock.sql.tree.Relation.Criterion;
import dev.penstock.sql.tree.Relation.Join;
import dev.penstock.sql.tree.SelectItem;
import dev.penstock.sql.tree.SortKey;
import dev.penstock.sql.tree.SqlException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.Token;
import org.jspecify.annotations.Nullable;

/** Builds the syntax tree of a query from its ANTLR parse tree. */
final class QueryBuilder {
    private static final int MAX_SAMPLE_ROWS = 1_000_000;

    private final DepthCounter depthCounter = new DepthCounter();
    private final ExpressionBuilder expressions = new ExpressionBuilder(this, depthCounter);

    Query query(QueryContext context) {
        List<Query.NamedQuery> with = each(context.namedQuery(), this::namedQuery);
        RowLimitContext rowLimit = context.rowLimit();
        Long limit = rowLimit == null ? null : Terminals.rowCount(rowLimit.count);
        Long offset = rowLimit == null ? null : Terminals.rowCount(rowLimit.skipped);
        SelectContext select = loneSelect(context.union());
        if (select != null && select.top != null) {
            if (rowLimit != null) {
                throw SqlException.invalid(
                        "A query takes TOP or a closing row limit, not both.", Terminals.position(rowLimit));
            }
            limit = Terminals.rowCount(select.top);
        }
        QueryBody body = select == null ? union(context.union()) : select(select);
        return new Query(with, body, sortKeys(context.orderBy()), limit, offset == null ? 0 : offset);
    }

    Expression expression(ParserRuleContext context) {
        return expressions.visit(context);
    }

    Query subquery(QueryContext context) {
        return depthCounter.descend(1, context, () -> query(context));
    }

    List<SortKey> sortKeys(@Nullable OrderByContext context) {
        return context == null ? List.of() : each(context.sortKey(), this::sortKey);
    }

    private SortKey sortKey(SortKeyContext context) {
        boolean descending = context.DESC() != null;
        boolean nullsFirst = context.NULLS() == null ? descending : context.FIRST() != null;
        return new SortKey(expressions.visit(context.expression()), descending, nullsFirst);
    }

    private Query.NamedQuery namedQuery(NamedQueryContext context) {
        return new Query.NamedQuery(
                Terminals.identifier(context.identifier()),
                Terminals.columnNames(context.columnNames()),
                subquery(context.query()),
                Terminals.position(context));
    }

    private static @Nullable SelectContext loneSelect(UnionContext union) {
        IntersectionContext first = union.intersection(0);
        return union.getChildCount() == 1 && first.getChildCount() == 1
                ? first.queryTerm(0).select()
                : null;
    }

    private QueryBody union(UnionContext context) {
        List<QueryBody> operands = each(context.intersection(), this::intersection);
        return chain(operands, each(context.unionOperator(), QueryBuilder::setOperator));
    }

    private QueryBody intersection(IntersectionContext context) {
        List<QueryBody> operands = each(context.queryTerm(), this::term);
        return chain(operands, Collections.nCopies(operands.size() - 1, SetOperation.Operator.INTERSECT));
    }

    private static QueryBody chain(List<QueryBody> operands, List<SetOperation.Operator> operators) {
        List<SetOperation.Step> steps = IntStream.range(0, operators.size())
                .mapToObj(index -> new SetOperation.Step(operators.get(index), operands.get(index + 1)))
                .toList();
        return steps.isEmpty() ? operands.get(0) : new SetOperation(operands.get(0), steps);
    }

    private static SetOperation.Operator setOperator(UnionOperatorContext context) {
        if (context.UNION() == null) {
            return SetOperation.Operator.EXCEPT;
        }
        return context.ALL() == null ? SetOperation.Operator.UNION : SetOperation.Operator.UNION_ALL;
    }

    private QueryBody term(QueryTermContext context) {
        if (context.query() != null) {
            return subquery(context.query());
        }
        if (context.values() != null) {
            return values(context.values());
        }
        Long top = Terminals.rowCount(context.select().top);
        QueryBody select = select(context.select());
        return top == null ? select : new Query(List.of(), select, List.of(), top, 0);
    }

    private QueryBody select(SelectContext context) {
        return new QueryBody.Select(
                context.DISTINCT() != null,
                each(context.selectItem(), this::selectItem),
                each(context.relation(), this::relation),
                expressions.optional(context.where),
                context.groupByAll == null ? each(context.grouping(), this::grouping) : List.of(new Grouping.All()),
                expressions.optional(context.having),
                expressions.optional(context.qualify));
    }

    private SelectItem selectItem(SelectItemContext context) {
        if (context.expression() == null) {
            return allColumns(context);
        }
        return single(context.expression(), context.alias());
    }

    SelectItem.Single single(ExpressionContext expression, @Nullable AliasContext alias) {
        return new SelectItem.Single(
                expressions.visit(expression),
                alias == null ? null : Terminals.identifier(alias.getStop()),
                Terminals.source(expression));
    }

    private SelectItem allColumns(SelectItemContext context) {
        ExcludedContext excluded = context.excluded();
        return new SelectItem.AllColumns(
                context.name() == null ? null : Terminals.name(context.name()),
                excluded == null
                        ? List.of()
                        : excluded.identifier() == null
                                ? Terminals.columnNames(excluded.columnNames())
                                : List.of(Terminals.identifier(excluded.identifier())),
                context.replaced() == null
                        ? List.of()
                        : each(
                                context.replaced().replacement(),
                                item -> new SelectItem.Replacement(
                                        expressions.visit(item.expression()), Terminals.identifier(item.identifier()))),
                context.renamed() == null
                        ? List.of()
                        : each(context.renamed().renaming(), item -> renaming(item.identifier(), item.alias())),
                Terminals.position(context));
    }

    static SelectItem.Renaming renaming(IdentifierContext column, @Nullable AliasContext alias) {
        return new SelectItem.Renaming(
                Terminals.identifier(column), Terminals.identifier((alias == null ? column : alias).getStop()));
    }

    private Grouping grouping(GroupingContext context) {
        if (context.SETS() != null) {
            return new Grouping.Sets(
                    each(context.groupingSet(), set -> set.expression() == null ? List.of() : keys(set.expression())));
        }
        if (context.expression() != null) {
            List<Expression> plain = keys(context.expression());
            return plain.size() == 1 ? new Grouping.Key(plain.get(0)) : new Grouping.Sets(List.of(plain));
        }
        List<Expression> keys = expressions.list(context.expressions());
        return context.ROLLUP() == null ? new Grouping.Cube(keys) : new Grouping.Rollup(keys);
    }

    /** One grouping key, or several in parentheses. */
    private List<Expression> keys(ExpressionContext context) {
        Expression key = expressions.visit(context);
        return key instanceof Expression.Tuple tuple ? tuple.values() : List.of(key);
    }

    private QueryBody values(ValuesContext context) {
        List<List<Expression>> rows = new ArrayList<>();
        for (ExpressionsContext source : context.expressions()) {
            List<Expression> row = each(source.expression(), this::valueOrDefault);
            if (!rows.isEmpty() && row.size() != rows.get(0).size()) {
                throw SqlException.invalid(
                        "Every row of VALUES needs as many values as the first, which has "
                                + rows.get(0).size() + ".",
                        Terminals.position(source));
            }
            rows.add(row);
        }
        return new QueryBody.Values(List.copyOf(rows));
    }

    Expression valueOrDefault(ExpressionContext context) {
        return context.getStart().getType() == SqlLexer.DEFAULT
                        && context.getStart().equals(context.getStop())
                ? new Expression.Default(Terminals.position(context))
                : expressions.visit(context);
    }

    Relation relation(RelationContext context) {
        return depthCounter.descend(context.join().size(), context, () -> {
            Relation relation = source(context.source());
            for (JoinContext join : context.join()) {
                relation = new Join(joinKind(join.joinKind()), relation, source(join.source()), criterion(join));
            }
            return relation;
        });
    }

    private static Join.Kind joinKind(@Nullable JoinKindContext context) {
        return context == null ? Join.Kind.INNER : Join.Kind.valueOf(Terminals.upperCase(context.getStart()));
    }

    private Criterion criterion(JoinContext context) {
        if (context.NATURAL() != null) {
            return new Criterion.Natural(Terminals.position(context));
        }
        if (context.USING() != null) {
            return new Criterion.Using(
                    Terminals.columnNames(context.columnNames()), Terminals.position(context.columnNames()));
        }
        return new Criterion.On(
                context.ON() == null ? new Expression.BooleanLiteral(true) : expressions.visit(context.expression()));
    }

    private Relation.Function.Argument argument(ArgumentContext context) {
        List<Expression> values;
        if (context.STAGE_PATH() != null) {
            values = List.of(new Expression.TextLiteral(context.STAGE_PATH().getText()));
        } else {
            values = context.expression() == null
                    ? expressions.operands(context.expressions())
                    : List.of(expressions.operand(context.expression()));
        }
        return new Relation.Function.Argument(
                context.identifier() == null ? null : Terminals.identifier(context.identifier()),
                values,
                context.expressions() != null,
                Terminals.position(context));
    }

    static Relation.@Nullable Alias alias(@Nullable TableAliasContext context) {
        return context == null
                ? null
                : new Relation.Alias(
                        Terminals.identifier(context.alias().getStop()),
                        Terminals.columnNames(context.columnNames()),
                        Terminals.position(context));
    }

    Relation source(SourceContext context) {
        return depthCounter.descend(context.rotation().size(), context, () -> {
            Relation relation = plainSource(context);
            for (RotationContext rotation : context.rotation()) {
                relation = rotation.sample() == null
                        ? new PivotBuilder(this).rotate(relation, rotation)
                        : sample(relation, rotation.sample());
            }
            return relation;
        });
    }

    private static Relation sample(Relation source, SampleContext context) {
        if (context.seed != null) {
            throw SqlException.invalid(
                    "SAMPLE takes no SEED or REPEATABLE here, since rows are read in no set order. For the same rows each time, filter on HASH of a key.",
                    Terminals.position(context.seed));
        }
        Token size = context.NUMBER(0).getSymbol();
        if (context.ROWS() != null) {
            return new Relation.Sample(source, BigDecimal.valueOf(Terminals.wholeNumber(size, MAX_SAMPLE_ROWS)), true);
        }
        double percent = Double.parseDouble(size.getText());
        if (percent > 100) {
            throw SqlException.invalid(
                    "SAMPLE takes a percentage from 0 to 100, or a number of ROWS.", Terminals.position(size));
        }
        return new Relation.Sample(source, BigDecimal.valueOf(percent), false);
    }

    private Relation plainSource(SourceContext context) {
        if (context.relation() != null) {
            return relation(context.relation());
        }
        Relation.Alias alias = alias(context.tableAlias());
        if (context.name() != null) {
            return new Relation.Table(
                    Terminals.name(context.name()), alias, PointInTimeBuilder.of(context.pointInTime(), this));
        }
        if (context.stagePath() != null) {
            return new Relation.Stage(
                    LocationParser.stagePath(context.stagePath()),
                    OptionBuilder.options(context.stageOptions()),
                    alias);
        }
        if (context.tableFunction() != null && context.tableFunction().DIRECTORY() != null) {
            Position position = Terminals.position(context);
            Expression stage = new Expression.TextLiteral(
                    LocationParser.text(context.tableFunction().stagePath()));
            return new Relation.Function(
                    new Name(List.of("DIRECTORY"), position),
                    List.of(new Relation.Function.Argument(null, List.of(stage), false, position)),
                    alias);
        }
        if (context.tableFunction() != null) {
            TableCallContext call = context.tableFunction().tableCall();
            return new Relation.Function(Terminals.name(call.name()), each(call.argument(), this::argument), alias);
        }
        Query query = context.query() == null
                ? new Query(List.of(), values(context.values()), List.of(), null, 0)
                : subquery(context.query());
        return new Relation.Derived(query, alias);
    }
}
