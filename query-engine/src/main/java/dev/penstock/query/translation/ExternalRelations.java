package dev.penstock.query.translation;

import dev.penstock.expressions.names.Names;
import dev.penstock.query.external.ExternalTable;
import dev.penstock.query.external.ExternalTables;
import dev.penstock.query.external.TableFunctionArgument;
import dev.penstock.sql.tree.Expression;
import dev.penstock.sql.tree.Name;
import dev.penstock.sql.tree.Relation;
import dev.penstock.sql.tree.SqlException;
import dev.penstock.store.definitions.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Translates the entries of FROM that are not in the store: staged files, table functions and views. */
record ExternalRelations(Translation translation) {
    Output stage(Relation.Stage stage) {
        ExternalTable files = tables().stage(stage.location(), stage.options(), translation.highestPosition());
        return translation.scan(translation.selectsEveryField(stage) ? files.withEveryField() : files);
    }

    Optional<Output> view(Name name) {
        return tables().view(Names.qualify(
                        Table.class, name, translation.environment().namespace()))
                .map(translation::scan);
    }

    Output function(Relation.Function function) {
        Name name = function.name();
        List<TableFunctionArgument> arguments =
                function.arguments().stream().map(this::argument).toList();
        return tables().function(name.last().toUpperCase(Locale.ROOT), arguments)
                .map(translation::scan)
                .orElseThrow(() ->
                        new SqlException("002140", "42601", "Unknown table function " + name + ".", name.position()));
    }

    /** GENERATOR: rows that have no columns. */
    From generator(Relation.Function call) {
        List<TableFunctionArgument> arguments =
                call.arguments().stream().map(this::argument).toList();
        String rows =
                arguments.isEmpty() ? "0" : String.valueOf(arguments.get(0).value());
        if (arguments.size() > 1
                || arguments.stream().anyMatch(argument -> !"ROWCOUNT".equals(argument.name()))
                || !rows.matches("[0-9]{1,18}")) {
            throw SqlException.invalid(
                    "GENERATOR takes only ROWCOUNT => n, with a whole number that is not negative. TIMELIMIT is not supported.",
                    call.name().position());
        }
        String name = translation.uniqueName("");
        return new From(
                "range(" + rows + ") AS " + name + "(" + name + ")",
                List.of(),
                List.of(new From.Member(
                        List.of(
                                call.alias() == null
                                        ? "GENERATOR"
                                        : call.alias().name()),
                        List.of())));
    }

    private TableFunctionArgument argument(Relation.Function.Argument argument) {
        List<@Nullable Object> values = new ArrayList<>();
        argument.values().forEach(expression -> values.add(value(expression)));
        return new TableFunctionArgument(argument.name(), argument.list() ? values : values.get(0));
    }

    private @Nullable Object value(Expression expression) {
        if (expression instanceof Expression.Column column) {
            List<String> parts = new ArrayList<>(
                    column.table() == null ? List.of() : column.table().parts());
            parts.add(column.name());
            return new Name(parts, column.position());
        }
        if (expression instanceof Expression.NumberLiteral number
                && number.value().toString().matches("[0-9]{1,18}")) {
            return number.value().longValue();
        }
        return expression instanceof Expression.TextLiteral text
                ? text.value()
                : translation.environment().evaluate(expression);
    }

    private ExternalTables tables() {
        return translation.environment().externals();
    }
}
