package dev.penstock.service.statements;

import dev.penstock.expressions.names.Options;
import dev.penstock.service.statements.objects.ObjectStatements;
import dev.penstock.service.statements.session.LikeFilter;
import dev.penstock.service.statements.session.Parameters;
import dev.penstock.service.statements.session.Result;
import dev.penstock.service.statements.session.ResultTable;
import dev.penstock.service.statements.session.Session;
import dev.penstock.service.statements.session.StatementFamily;
import dev.penstock.sql.tree.Option;
import dev.penstock.sql.tree.SqlException;
import dev.penstock.sql.tree.Statement;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** ALTER SESSION, SHOW PARAMETERS, and the statements about transactions. The zone is the daemon's. */
record SessionStatements(ZoneId zone) implements StatementFamily {

    @Override
    public Optional<Result> run(Statement statement, Session session) {
        if (statement instanceof Statement.AlterSession alter) {
            session.alter(before -> altered(before, alter));
            return Optional.of(
                    Result.status(ObjectStatements.DONE, List.of("Only a driver's session keeps its parameters.")));
        }
        if (statement instanceof Statement.ShowParameters show) {
            return Optional.of(show(session.parameters(), LikeFilter.of(show.like())));
        }
        if (statement instanceof Statement.Transaction transaction) {
            return Optional.of(
                    switch (transaction.step()) {
                        case COMMIT -> Result.status(ObjectStatements.DONE, List.of(Parameters.NO_TRANSACTIONS));
                        case BEGIN -> throw unsupported("BEGIN is not supported. ");
                        case ROLLBACK -> throw unsupported("ROLLBACK is not supported, and nothing was undone. ");
                    });
        }
        return Optional.empty();
    }

    private Parameters altered(Parameters before, Statement.AlterSession alter) {
        Options options = new Options(alter.set(), "ALTER SESSION");
        Parameters after = before;
        for (Option option : alter.set()) {
            after = after.with(option.name(), options.text(option.name()).orElseThrow(), zone);
        }
        for (String name : alter.unset()) {
            after = after.without(name);
        }
        return after;
    }

    private Result show(Parameters parameters, Predicate<String> like) {
        return new Result(
                new ResultTable<Parameters.Parameter>()
                        .text("key", Parameters.Parameter::name)
                        .text("value", Parameters.Parameter::value)
                        .text("default", Parameters.Parameter::byDefault)
                        .text("level", parameter -> parameter.set() ? "SESSION" : "")
                        .of(parameters.list(zone).stream()
                                .filter(parameter -> like.test(parameter.name()))
                                .toList()),
                List.of());
    }

    private static SqlException unsupported(String refusal) {
        return new SqlException("000002", "0A000", refusal + Parameters.NO_TRANSACTIONS, null);
    }
}
