package dev.penstock.query.translation;

import static dev.penstock.expressions.types.TypeRules.VARIANT;
import static dev.penstock.store.types.ColumnType.Text.VARCHAR;
import static dev.penstock.store.types.ColumnType.Whole.INT;

import dev.penstock.expressions.functions.FunctionRegistry;
import dev.penstock.expressions.tree.Term;
import dev.penstock.expressions.types.TypeRules;
import dev.penstock.query.codegen.DuckDbSql;
import dev.penstock.query.codegen.QuerySymbols;
import dev.penstock.query.kernels.FlattenKernel;
import dev.penstock.query.kernels.FlattenKernel.Part;
import dev.penstock.query.rows.ResultColumn;
import dev.penstock.sql.tree.Expression;
import dev.penstock.sql.tree.FlattenArguments;
import dev.penstock.sql.tree.Position;
import dev.penstock.sql.tree.Relation;
import dev.penstock.sql.tree.SqlException;
import dev.penstock.store.types.ColumnType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Translates FLATTEN and SPLIT_TO_TABLE as a projection of the entries before it. A lateral join would lose the order of the rows, and
 * give equal inputs the same SEQ.
 */
record FlattenTranslator(QueryTranslator queries, Scope outer) {
    /** The table functions that split text, each with the scalar function whose array it flattens. */
    private static final Map<String, String> SPLITTERS =
            Map.of("SPLIT_TO_TABLE", "SPLIT", "STRTOK_SPLIT_TO_TABLE", "STRTOK_TO_ARRAY");

    /** Whether the relation is one of these table functions, which may read the entries before them. */
    static boolean isLateral(Relation relation) {
        return relation instanceof Relation.Function function
                && (function.name().toString().equals("FLATTEN")
                        || SPLITTERS.containsKey(function.name().toString()));
    }

    /** The rows of {@code left}, each repeated for the members of its input. */
    From flatten(From left, Relation.Function call, boolean keepsEveryRow) {
        String splitter = SPLITTERS.get(call.name().toString());
        FlattenArguments arguments = splitter == null ? FlattenArguments.of(call) : splitting(call, splitter);
        SelectSteps steps = new SelectSteps(left, queries.translation());
        Term value = input(arguments, left, call.name().position());
        steps.prepare(QueryResolver.refuseAggregates("FROM", List.of(value)));
        String input = uniqueName("");
        String sequence = uniqueName("");
        String entry = uniqueName("");
        String numbered = "SELECT " + (left.members().isEmpty() ? "" : "*, ") + "row_number() OVER () AS " + sequence
                + ", " + steps.writer().write(value) + " AS " + input + steps.sql();
        String entries = "string_split(%s(%s, %s, %s, %b), chr(%d))"
                .formatted(
                        FlattenKernel.NAME,
                        input,
                        DuckDbSql.text(arguments.path()),
                        DuckDbSql.text(arguments.mode().name()),
                        arguments.recursive(),
                        (int) FlattenKernel.BETWEEN_ENTRIES);
        String list = keepsEveryRow || arguments.outer() ? "coalesce(" + entries + ", [NULL])" : entries;
        return append(
                left,
                call,
                "(SELECT *, unnest(" + list + ") AS " + entry + " FROM (" + numbered + "))",
                splitter == null
                        ? columns(input, sequence, entry, arguments.recursive())
                        : splitColumns(sequence, entry));
    }

    /** The FLATTEN of the array that a scalar function makes of a call's text and delimiter. */
    private static FlattenArguments splitting(Relation.Function call, String splitter) {
        int minimum = FunctionRegistry.INSTANCE.function(splitter).minArguments();
        if (call.arguments().size() < minimum
                || call.arguments().size() > 2
                || call.arguments().stream()
                        .anyMatch(argument ->
                                argument.name() != null || argument.values().size() != 1)) {
            throw SqlException.invalid(
                    call.name() + " takes a text and a delimiter.", call.name().position());
        }
        List<Expression> values = call.arguments().stream()
                .map(argument -> argument.values().get(0))
                .toList();
        return new FlattenArguments(
                new Expression.Call(splitter, values, call.name().position()),
                "",
                false,
                false,
                FlattenArguments.Mode.ARRAY);
    }

    /** A column of the function's result, with its SQL. */
    private record Item(String name, ColumnType type, String sql) {}

    /** Adds the function's columns to the rows, which already have the columns of {@code left}. */
    private From append(From left, Relation.Function call, String rows, List<Item> items) {
        Output output = new Output(
                "",
                items.stream()
                        .map(item -> new ResultColumn(item.name(), item.type()))
                        .toList());
        Relation.Alias alias = call.alias();
        List<ResultColumn> columns =
                (alias == null ? output : output.renamed(alias.columns(), alias.position())).columns();
        QuerySymbols symbols = queries.translation().symbols();
        List<Field> fields = new ArrayList<>();
        List<String> added = new ArrayList<>();
        for (ResultColumn column : columns) {
            Term.Input input = symbols.newColumn(column.name(), column.type());
            added.add(items.get(fields.size()).sql() + " AS " + symbols.sqlName(input));
            fields.add(new Field(column.name(), input));
        }
        From.Member member = new From.Member(List.of(alias == null ? call.name().last() : alias.name()), fields);
        return new From(
                "(SELECT *, " + DuckDbSql.join(", ", added) + " FROM " + rows + ") AS " + uniqueName(""),
                Stream.concat(left.fields().stream(), fields.stream()).toList(),
                Stream.concat(left.members().stream(), Stream.of(member)).toList());
    }

    private Term input(FlattenArguments arguments, From left, Position position) {
        Term input = QueryResolver.binder(queries, outer.inner(left))
                .bind(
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
        return input;
    }

    private static List<Item> columns(String input, String sequence, String entry, boolean recursive) {
        String container = "coalesce(substr(%1$s, %2$s::BIGINT, %3$s::BIGINT), %1$s)"
                .formatted(input, part(entry, Part.CONTAINER_START), part(entry, Part.CONTAINER_LENGTH));
        return List.of(
                new Item("SEQ", INT, sequence),
                new Item("KEY", VARCHAR, "json_extract_string(" + part(entry, Part.KEY) + ", '$')"),
                new Item("PATH", VARCHAR, "json_extract_string(" + part(entry, Part.PATH) + ", '$')"),
                new Item("INDEX", INT, part(entry, Part.INDEX) + "::BIGINT"),
                new Item("VALUE", VARIANT, part(entry, Part.VALUE)),
                new Item("THIS", VARIANT, recursive ? container : input));
    }

    /** Unlike FLATTEN's, the index counts from 1 and the value is text. */
    private static List<Item> splitColumns(String sequence, String entry) {
        return List.of(
                new Item("SEQ", INT, sequence),
                new Item("INDEX", INT, part(entry, Part.INDEX) + "::BIGINT + 1"),
                new Item("VALUE", VARCHAR, "json_extract_string(" + part(entry, Part.VALUE) + ", '$')"));
    }

    private static String part(String entry, Part part) {
        return "nullif(split_part(%s, chr(%d), %d), '')"
                .formatted(
                        entry,
                        (int) FlattenKernel.BETWEEN_PARTS,
                        List.of(Part.values()).indexOf(part) + 1);
    }

    private String uniqueName(String stem) {
        return queries.translation().uniqueName(stem);
    }
}
