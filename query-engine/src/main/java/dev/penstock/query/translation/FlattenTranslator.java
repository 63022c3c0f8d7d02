package dev.penstock.query.translation;

import static dev.penstock.expressions.functions.terms.TypeRules.VARIANT;
import static dev.penstock.store.types.ColumnType.Text.VARCHAR;
import static dev.penstock.store.types.ColumnType.Whole.INT;

import dev.penstock.expressions.functions.terms.TypeRules;
import dev.penstock.query.kernels.FlattenKernel;
import dev.penstock.query.kernels.FlattenKernel.Part;
import dev.penstock.query.rows.ResultColumn;
import dev.penstock.query.terms.Casts;
import dev.penstock.query.terms.Term;
import dev.penstock.sql.tree.Expression;
import dev.penstock.sql.tree.Position;
import dev.penstock.sql.tree.Relation;
import dev.penstock.sql.tree.SqlException;
import dev.penstock.store.types.ColumnType;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Translates FLATTEN as a projection of the entries before it. A lateral join would lose the order of the rows, and
 * give equal inputs the same SEQ.
 */
record FlattenTranslator(QueryTranslator queries, Scope outer) {
    static boolean isFlatten(Relation relation) {
        return relation instanceof Relation.Function function
                && function.name().parts().equals(List.of("FLATTEN"));
    }

    /** The rows of {@code left}, each repeated for the members of its input. */
    From flatten(From left, Relation.Function call, boolean keepsEveryRow) {
        FlattenArguments arguments = FlattenArguments.of(call);
        Term input = new Term(uniqueName(""), VARIANT);
        Term sequence = new Term(uniqueName(""), INT);
        Term entry = new Term(uniqueName(""), VARCHAR);
        String numbering = "row_number() OVER () AS " + sequence + ", "
                + input(arguments, left, call.name().position()) + " AS " + input;
        String numbered =
                left.members().isEmpty() ? "SELECT " + numbering : "SELECT *, " + numbering + " FROM " + left.sql();
        Term entries = Term.of(
                VARCHAR,
                "string_split(%s(%s, %s, %s, %b), chr(%d))",
                FlattenKernel.NAME,
                input,
                Term.text(arguments.path()),
                Term.text(arguments.mode().name()),
                arguments.recursive(),
                (int) FlattenKernel.BETWEEN_ENTRIES);
        String list = keepsEveryRow || arguments.outer() ? "coalesce(" + entries + ", [NULL])" : entries.sql();
        List<Field> values = columns(input, sequence, entry, arguments.recursive());
        List<ResultColumn> columns = values.stream().map(Field::column).toList();
        Relation.Alias alias = call.alias();
        if (alias != null) {
            columns = new Output("", columns)
                    .renamed(alias.columns(), alias.position())
                    .columns();
        }
        List<Field> fields = columns.stream()
                .map(column -> new Field(column.name(), new Term(uniqueName(column.name()), column.type())))
                .toList();
        List<String> items = IntStream.range(0, fields.size())
                .mapToObj(index ->
                        values.get(index).term() + " AS " + fields.get(index).term())
                .toList();
        return new From(
                "(SELECT *, %s FROM (SELECT *, unnest(%s) AS %s FROM (%s))) AS %s"
                        .formatted(Term.join(", ", items), list, entry, numbered, uniqueName("")),
                Stream.concat(left.fields().stream(), fields.stream()).toList(),
                Stream.concat(
                                left.members().stream(),
                                Stream.of(new From.Member(List.of(alias == null ? "FLATTEN" : alias.name()), fields)))
                        .toList());
    }

    private Term input(FlattenArguments arguments, From left, Position position) {
        ExpressionTranslator expressions = new ExpressionTranslator(queries, outer.inner(left, List.of()));
        Term input = expressions.translate(
                arguments.path().isEmpty()
                        ? arguments.input()
                        : new Expression.Call(
                                "GET_PATH",
                                List.of(arguments.input(), new Expression.TextLiteral(arguments.path())),
                                position));
        if (!(input.type() instanceof ColumnType.Json) && !input.type().equals(TypeRules.UNTYPED)) {
            throw SqlException.invalid(
                    "FLATTEN takes a VARIANT, OBJECT or ARRAY, not " + input.type()
                            + ". Use PARSE_JSON or SPLIT on text.",
                    position);
        }
        return Casts.cast(input, VARIANT);
    }

    private static List<Field> columns(Term input, Term sequence, Term entry, boolean recursive) {
        Term container = Term.of(
                VARIANT,
                "coalesce(substr(%1$s, %2$s::BIGINT, %3$s::BIGINT), %1$s)",
                input,
                part(entry, Part.CONTAINER_START),
                part(entry, Part.CONTAINER_LENGTH));
        return List.of(
                new Field("SEQ", sequence),
                new Field("KEY", Term.of(VARCHAR, "json_extract_string(%s, '$')", part(entry, Part.KEY))),
                new Field("PATH", Term.of(VARCHAR, "json_extract_string(%s, '$')", part(entry, Part.PATH))),
                new Field("INDEX", Term.of(INT, "%s::BIGINT", part(entry, Part.INDEX))),
                new Field("VALUE", part(entry, Part.VALUE).retyped(VARIANT)),
                new Field("THIS", recursive ? container : input));
    }

    private static Term part(Term entry, Part part) {
        return Term.of(
                VARCHAR,
                "nullif(split_part(%s, chr(%d), %d), '')",
                entry,
                (int) FlattenKernel.BETWEEN_PARTS,
                List.of(Part.values()).indexOf(part) + 1);
    }

    private String uniqueName(String stem) {
        return queries.translation().uniqueName(stem);
    }
}
