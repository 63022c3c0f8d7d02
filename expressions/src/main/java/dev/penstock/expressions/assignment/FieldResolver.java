package dev.penstock.expressions.assignment;

import dev.penstock.expressions.binder.Resolver;
import dev.penstock.expressions.tree.Term;
import dev.penstock.sql.tree.Expression;
import dev.penstock.sql.tree.SqlException;
import java.util.Optional;

/** Resolves the names in an expression of a COPY or a DEFAULT to the columns that the caller supplies. */
record FieldResolver(Inputs inputs) implements Resolver {
    @Override
    public Term column(Expression reference) {
        return input(reference).orElseThrow(() -> unknown(reference));
    }

    @Override
    public Optional<Term> path(Expression.Path path) {
        return input(path);
    }

    private Optional<Term> input(Expression expression) {
        return inputs.bind(expression).map(input -> new Term.Input(input.type(), input.slot()));
    }

    private static SqlException unknown(Expression reference) {
        Expression.Column column = reference instanceof Expression.Positional field
                ? new Expression.Column(field.table(), "$" + field.number(), field.position())
                : (Expression.Column) reference;
        return new SqlException(
                "000904",
                "42000",
                "Invalid identifier '" + (column.table() == null ? "" : column.table() + ".") + column.name()
                        + "'. A file's fields are $1, $2 and so on, and text goes in single quotes.",
                column.position());
    }
}
