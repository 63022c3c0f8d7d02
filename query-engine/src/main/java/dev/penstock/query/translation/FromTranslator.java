package dev.penstock.query.translation;

import dev.penstock.expressions.functions.Comparisons;
import dev.penstock.expressions.functions.ConditionalFunctions;
import dev.penstock.expressions.tree.Term;
import dev.penstock.sql.parser.SqlText;
import dev.penstock.sql.tree.Expression;
import dev.penstock.sql.tree.Position;
import dev.penstock.sql.tree.Relation;
import dev.penstock.sql.tree.Relation.Criterion;
import dev.penstock.sql.tree.Relation.Join;
import dev.penstock.sql.tree.SqlException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Translates a FROM clause. */
record FromTranslator(QueryTranslator queries, Scope outer) {
    private static final int MAX_MEMBERS = 200;

    From from(List<Relation> relations) {
        From from = From.NOTHING;
        for (Relation relation : relations) {
            if (from.members().isEmpty() || FlattenTranslator.isLateral(firstOf(relation))) {
                from = relation(relation, from);
            } else {
                From next = relation(relation, From.NOTHING);
                from = join(Join.Kind.INNER, from, next, List.of(), concat(from.fields(), next.fields()));
            }
            checkSize(from.members());
        }
        return from;
    }

    private static Relation firstOf(Relation relation) {
        return relation instanceof Join join ? firstOf(join.left()) : relation;
    }

    /**
     * If the relation starts with a table function that reads the earlier entries, {@code before} holds them and is
     * part of the result. Otherwise it is empty.
     */
    private From relation(Relation relation, From before) {
        if (relation instanceof Relation.Table table) {
            return table(table);
        }
        if (relation instanceof Relation.Derived derived) {
            return member(queries.query(derived.query(), outer), List.of(), derived.alias());
        }
        if (relation instanceof Relation.Batch batch) {
            return member(queries.translation().scan(new BatchTable(batch)), List.of(), null);
        }
        if (relation instanceof Relation.Stage stage) {
            return member(externals().stage(stage), List.of(), stage.alias()).hidingMetadata();
        }
        if (relation instanceof Relation.Sample sample) {
            return SampleTranslator.translate(sample, relation(sample.source(), From.NOTHING), queries.translation());
        }
        if (relation instanceof Relation.Pivot pivot) {
            return member(
                    new PivotTranslator(queries, outer, pivot, relation(pivot.source(), From.NOTHING)).translate(),
                    List.of(),
                    pivot.alias());
        }
        if (relation instanceof Relation.Unpivot unpivot) {
            From source = relation(unpivot.source(), From.NOTHING);
            return member(
                    UnpivotTranslator.translate(unpivot, source, queries.translation()), List.of(), unpivot.alias());
        }
        if (relation instanceof Relation.Function function) {
            if (function.name().parts().equals(List.of("GENERATOR"))) {
                return externals().generator(function);
            }
            return FlattenTranslator.isLateral(function)
                    ? new FlattenTranslator(queries, outer).flatten(before, function, false)
                    : member(externals().function(function), List.of(), function.alias());
        }
        Join join = (Join) relation;
        From left = relation(join.left(), before);
        if (join.right() instanceof Relation.Function function && FlattenTranslator.isLateral(function)) {
            return joinFlattened(join, left, function);
        }
        From right = relation(join.right(), From.NOTHING);
        if (join.criterion() instanceof Criterion.Using using) {
            return joinUsing(join.kind(), left, right, using.columns(), using.position());
        }
        if (join.criterion() instanceof Criterion.Natural natural) {
            Set<String> rightNames =
                    Field.shown(right.fields()).stream().map(Field::name).collect(Collectors.toSet());
            return joinUsing(
                    join.kind(),
                    left,
                    right,
                    Field.shown(left.fields()).stream()
                            .map(Field::name)
                            .filter(rightNames::contains)
                            .toList(),
                    natural.position());
        }
        List<Field> fields = concat(left.fields(), right.fields());
        Scope both = outer.inner(new From("", fields, concat(left.members(), right.members())));
        List<Term> conditions = QueryResolver.conjuncts(
                ((Criterion.On) join.criterion()).condition(), QueryResolver.binder(queries, both));
        return join(join.kind(), left, right, QueryResolver.refuseAggregates("ON", conditions), fields);
    }

    private From joinFlattened(Join join, From left, Relation.Function flatten) {
        if (join.kind() == Join.Kind.RIGHT
                || join.kind() == Join.Kind.FULL
                || !join.criterion().equals(new Criterion.On(new Expression.BooleanLiteral(true)))) {
            throw SqlException.invalid(
                    flatten.name()
                            + " is joined by a comma, or by JOIN or LEFT JOIN with no condition. Put the condition in WHERE.",
                    flatten.name().position());
        }
        return new FlattenTranslator(queries, outer).flatten(left, flatten, join.kind() == Join.Kind.LEFT);
    }

    private From table(Relation.Table table) {
        Optional<Output> named =
                table.name().parts().size() == 1 ? outer.namedQuery(table.name().last()) : Optional.empty();
        if (table.point() != null) {
            return new StoredTables(queries.translation()).fromPast(table, table.point(), named.isPresent());
        }
        if (named.isPresent()) {
            return member(named.get(), table.name().parts(), table.alias());
        }
        Optional<From> stored = new ViewTranslator(queries).from(table);
        if (stored.isPresent()) {
            return stored.get();
        }
        Optional<Output> view = externals().view(table.name());
        if (view.isPresent()) {
            return member(view.get(), table.name().parts(), table.alias());
        }
        return new StoredTables(queries.translation()).from(table);
    }

    private ExternalRelations externals() {
        return new ExternalRelations(queries.translation());
    }

    private From member(Output output, List<String> name, Relation.@Nullable Alias alias) {
        return From.of(output, name, alias, queries.translation());
    }

    /** A join with USING or NATURAL. Each named column appears once, before the others. */
    private From joinUsing(Join.Kind kind, From left, From right, List<String> names, Position position) {
        ZoneId zone = queries.translation().zone();
        List<Term> conditions = new ArrayList<>();
        List<Field> fields = new ArrayList<>();
        for (String name : names) {
            Field leftField = usingField(left, name, position);
            Field rightField = usingField(right, name, position);
            conditions.add(Comparisons.equal(leftField.term(), rightField.term(), zone));
            fields.add(
                    switch (kind) {
                        case INNER, LEFT -> leftField;
                        case RIGHT -> rightField;
                        case FULL ->
                            new Field(
                                    name,
                                    ConditionalFunctions.coalesce(List.of(leftField.term(), rightField.term()), zone));
                    });
        }
        concat(left.fields(), right.fields()).stream()
                .filter(field -> !names.contains(field.name()))
                .forEach(fields::add);
        return join(kind, left, right, conditions, fields);
    }

    private static Field usingField(From side, String name, Position position) {
        return Field.find(side.fields(), name, position)
                .orElseThrow(() -> SqlException.invalid(
                        "Both sides of the join need a column " + SqlText.identifier(name) + ".", position));
    }

    private From join(Join.Kind kind, From left, From right, List<Term> conditions, List<Field> fields) {
        String condition =
                conditions.isEmpty() ? "TRUE" : queries.translation().writer().write(" AND ", conditions);
        List<From.Member> members = concat(left.members(), right.members());
        checkSize(members);
        String rightSql = right.members().size() > 1 ? "(SELECT * FROM " + right.sql() + ")" : right.sql();
        return new From(left.sql() + " " + kind + " JOIN " + rightSql + " ON " + condition, fields, members);
    }

    private static void checkSize(List<From.Member> members) {
        if (members.size() > MAX_MEMBERS) {
            throw SqlException.invalid("The FROM clause joins more than the limit of " + MAX_MEMBERS + " tables.");
        }
    }

    private static <T> List<T> concat(List<T> first, List<T> second) {
        return Stream.concat(first.stream(), second.stream()).toList();
    }
}
