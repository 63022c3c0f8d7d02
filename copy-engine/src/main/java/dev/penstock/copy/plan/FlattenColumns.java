package dev.penstock.copy.plan;

import dev.penstock.copy.format.Flattening;
import dev.penstock.copy.format.Selector;
import dev.penstock.expressions.functions.PathText;
import dev.penstock.sql.tree.Expression;
import dev.penstock.sql.tree.FlattenArguments;
import dev.penstock.sql.tree.Name;
import dev.penstock.sql.tree.Position;
import dev.penstock.sql.tree.Relation;
import dev.penstock.sql.tree.SqlException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The LATERAL FLATTEN of a COPY, checked: what it flattens, and which of the SELECT's names are its columns. */
record FlattenColumns(Flattening flattening, String alias) {
    private static final String USE_A_QUERY =
            " Use INSERT INTO ... SELECT ... FROM @stage, LATERAL FLATTEN(...) instead.";

    static FlattenColumns of(Relation.Function call, @Nullable String stageAlias, FormatOptions format) {
        Position position = call.name().position();
        FlattenArguments arguments = FlattenArguments.of(call);
        if (format.type() != FormatOptions.Type.JSON) {
            throw SqlException.invalid(
                    "A COPY can FLATTEN only JSON, and the file format is " + format.type()
                            + ". If the files are JSON, state TYPE = JSON. Otherwise, flatten them in INSERT INTO ... SELECT ... FROM @stage.",
                    position);
        }
        if (arguments.recursive()) {
            throw SqlException.invalid("A COPY cannot FLATTEN with RECURSIVE." + USE_A_QUERY, position);
        }
        Relation.Alias alias = call.alias();
        if (alias != null && !alias.columns().isEmpty()) {
            throw SqlException.invalid(
                    "A COPY cannot rename the columns of FLATTEN. Leave the list out.", alias.position());
        }
        List<Expression.Path.Step> path = new ArrayList<>(steps(arguments.input(), stageAlias, position));
        if (!arguments.path().isEmpty()) {
            path.addAll(PathText.parse(arguments.path())
                    .orElseThrow(
                            () -> SqlException.invalid("The PATH of FLATTEN takes " + PathText.FORM + ".", position)));
        }
        StringBuilder input = new StringBuilder("$1");
        path.forEach(step -> input.append(
                step instanceof Expression.Path.Key key
                        ? (input.length() == 2 ? ":" : ".") + key.name()
                        : "[" + ((Expression.Path.Index) step).index() + "]"));
        return new FlattenColumns(
                new Flattening(
                        path.stream().map(RowMappingBuilder::step).toList(),
                        input.toString(),
                        arguments.outer(),
                        arguments.mode()),
                alias == null ? "FLATTEN" : alias.name());
    }

    /** What a name selects, if it is a column of the FLATTEN. */
    Optional<Selector> selector(Expression.Column column) {
        Name table = column.table();
        if (table != null && !table.toString().equals(alias)) {
            return Optional.empty();
        }
        return switch (column.name()) {
            case "VALUE", "KEY", "INDEX", "SEQ" ->
                Optional.of(new Selector.Flattened(Selector.Flattened.Column.valueOf(column.name()), List.of()));
            case "THIS" -> Optional.of(new Selector.Path(flattening.steps()));
            default -> {
                if (table != null || column.name().equals("PATH")) {
                    throw SqlException.invalid(
                            "In a COPY, FLATTEN has the columns VALUE, INDEX, KEY, SEQ and THIS, and no "
                                    + column.name() + ". Pick a field of the element as in " + alias + ".VALUE:name.",
                            column.position());
                }
                yield Optional.empty();
            }
        };
    }

    private static List<Expression.Path.Step> steps(Expression input, @Nullable String stageAlias, Position position) {
        if (input instanceof Expression.Path path) {
            return Stream.concat(steps(path.operand(), stageAlias, position).stream(), path.steps().stream())
                    .toList();
        }
        if (!(input instanceof Expression.Positional document) || document.number() != 1) {
            throw SqlException.invalid(
                    "In a COPY, the INPUT of FLATTEN is $1 or a path in it, such as $1:Records." + USE_A_QUERY,
                    position);
        }
        RowMappingBuilder.checkQualifier(document.table(), stageAlias);
        return List.of();
    }
}
