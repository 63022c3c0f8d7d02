package dev.penstock.query.translation;

import dev.penstock.expressions.functions.terms.TypeRules;
import dev.penstock.query.functions.Orderings;
import dev.penstock.query.terms.Casts;
import dev.penstock.query.terms.Term;
import dev.penstock.sql.tree.Expression;
import dev.penstock.sql.tree.Grouping;
import dev.penstock.sql.tree.QueryBody.Select;
import dev.penstock.sql.tree.SelectItem;
import dev.penstock.sql.tree.SortKey;
import dev.penstock.sql.tree.SqlException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Translates one SELECT, with the ORDER BY that belongs to it. */
final class SelectTranslator {
    private final QueryTranslator queries;
    private final Scope outer;
    private final List<Field> outputs = new ArrayList<>();
    private final List<Field> aliases = new ArrayList<>();

    SelectTranslator(QueryTranslator queries, Scope outer) {
        this.queries = queries;
        this.outer = outer;
    }

    Output select(Select select, List<SortKey> orderBy) {
        From from = new FromTranslator(queries, outer).from(select.from());
        Scope scope = outer.inner(from, aliases);
        ExpressionTranslator expressions = new ExpressionTranslator(queries, scope);
        select.items().forEach(item -> addOutputs(item, from, expressions));
        Field.Origin onlyTable =
                from.members().size() == 1 ? from.fields().get(0).origin() : null;
        if (onlyTable != null && orderBy.isEmpty() && isBareCount(select)) {
            return output(onlyTable.scan().countSql());
        }
        String sql = selectList(select.distinct(), from)
                + clause(" WHERE ", select.where(), expressions)
                + groupBy(select.groupBy(), expressions)
                + clause(" HAVING ", select.having(), expressions)
                + clause(" QUALIFY ", select.qualify(), expressions)
                + Orderings.orderBy(orderBy, key -> sortKey(key, expressions));
        if (select.where() != null) {
            new Pushdown(scope, expressions).restrictBy(select.where());
        }
        return output(sql);
    }

    /** Selects every column of a query. */
    Output allOf(Output query, List<SortKey> orderBy) {
        From from = From.of(query, List.of(), queries.translation());
        outputs.addAll(from.fields());
        ExpressionTranslator expressions = new ExpressionTranslator(queries, outer.inner(from, aliases));
        return output(selectList(false, from) + Orderings.orderBy(orderBy, key -> sortKey(key, expressions)));
    }

    private Output output(String sql) {
        return new Output(sql, outputs.stream().map(Field::column).toList());
    }

    private String selectList(boolean distinct, From from) {
        List<String> items = outputs.stream()
                .map(field -> field.term() + " AS " + queries.translation().uniqueName(""))
                .toList();
        return (distinct ? "SELECT DISTINCT " : "SELECT ")
                + Term.join(", ", items)
                + (from.members().isEmpty() ? "" : " FROM " + from.sql());
    }

    private void addOutputs(SelectItem item, From from, ExpressionTranslator expressions) {
        if (item instanceof SelectItem.Single single) {
            Field field = new Field(outputName(single), expressions.translate(single.expression()));
            outputs.add(field);
            if (single.alias() != null) {
                aliases.add(field);
            }
            return;
        }
        SelectItem.AllColumns all = (SelectItem.AllColumns) item;
        List<Field> fields = all.table() == null
                ? from.fields()
                : from.member(all.table()).map(From.Member::fields).orElse(List.of());
        if (fields.isEmpty()) {
            throw SqlException.invalid(
                    all.table() == null
                            ? "SELECT * needs a FROM clause."
                            : "The FROM clause has no table or alias " + all.table() + ".",
                    all.position());
        }
        outputs.addAll(Field.shown(fields));
    }

    private static String outputName(SelectItem.Single item) {
        if (item.alias() != null) {
            return item.alias();
        }
        if (item.expression() instanceof Expression.Positional positional) {
            return "$" + positional.number();
        }
        return item.expression() instanceof Expression.Column column
                ? column.name()
                : item.text().toUpperCase(Locale.ROOT);
    }

    private static boolean isBareCount(Select select) {
        return select.items().size() == 1
                && select.items().get(0) instanceof SelectItem.Single item
                && item.expression() instanceof Expression.Call call
                && call.function().equals("COUNT")
                && call.modifiers().contains(Expression.Call.Modifier.STAR)
                && call.window() == null
                && select.where() == null
                && select.groupBy().isEmpty()
                && select.having() == null
                && select.qualify() == null;
    }

    private static String clause(String keyword, @Nullable Expression condition, ExpressionTranslator expressions) {
        return condition == null ? "" : keyword + expressions.condition(condition);
    }

    private String groupBy(List<Grouping> groupings, ExpressionTranslator expressions) {
        List<String> spelt = groupings.stream()
                .map(grouping -> grouping(grouping, expressions))
                .toList();
        return spelt.isEmpty() ? "" : " GROUP BY " + Term.join(", ", spelt);
    }

    private String grouping(Grouping grouping, ExpressionTranslator expressions) {
        if (grouping instanceof Grouping.Key key) {
            return key(key.expression(), expressions);
        }
        if (grouping instanceof Grouping.Rollup rollup) {
            return "ROLLUP (" + keys(rollup.keys(), expressions) + ")";
        }
        return grouping instanceof Grouping.Cube cube ? "CUBE (" + keys(cube.keys(), expressions) + ")" : "ALL";
    }

    private String keys(List<Expression> keys, ExpressionTranslator expressions) {
        return Term.join(", ", keys.stream().map(key -> key(key, expressions)).toList());
    }

    /** In ORDER BY, unlike elsewhere, the name of a result column wins over a column of the FROM clause. */
    private String sortKey(Expression key, ExpressionTranslator expressions) {
        if (key instanceof Expression.Column column && column.table() == null) {
            Optional<Field> output = Field.find(outputs, column.name(), column.position());
            if (output.isPresent()) {
                return Integer.toString(outputs.indexOf(output.get()) + 1);
            }
        }
        return key(key, expressions);
    }

    /** A key to group or sort by, in which a whole number counts into the select list. */
    private String key(Expression key, ExpressionTranslator expressions) {
        if (key instanceof Expression.NumberLiteral number && number.value().scale() == 0) {
            if (number.value().signum() <= 0 || number.value().compareTo(BigDecimal.valueOf(outputs.size())) > 0) {
                throw SqlException.invalid("There is no column " + number.value()
                        + " to group or sort by: the select list has " + outputs.size() + ".");
            }
            return number.value().toString();
        }
        Term term = expressions.translate(key);
        return Casts.cast(term, term.type().equals(TypeRules.UNTYPED) ? TypeRules.BOOLEAN : term.type())
                .sql();
    }
}
