package dev.penstock.sql.parser;

import dev.penstock.sql.grammar.StatementParser.AlterPipeContext;
import dev.penstock.sql.grammar.StatementParser.FileChoiceContext;
import dev.penstock.sql.grammar.StatementParser.OrderPipeContext;
import dev.penstock.sql.tree.Option;
import dev.penstock.sql.tree.OptionValue;
import dev.penstock.sql.tree.Position;
import dev.penstock.sql.tree.Query;
import dev.penstock.sql.tree.Statement;
import java.util.ArrayList;
import java.util.List;

/** Builds the syntax trees of the ALTER PIPE statements. */
final class PipeStatementBuilder {
    private PipeStatementBuilder() {}

    static Statement alter(AlterPipeContext context) {
        List<Option> options = context.pause == null
                ? OptionBuilder.options(context.option())
                : List.of(OptionBuilder.flag(
                        "PIPE_EXECUTION_PAUSED", context.PAUSE() != null, Terminals.position(context.pause)));
        return new Statement.AlterPipe(
                Terminals.name(context.oldName().name()),
                context.oldName().EXISTS() != null,
                options,
                context.identifier().stream()
                        .map(property -> Terminals.name(List.of(property)))
                        .toList());
    }

    static Statement command(OrderPipeContext context) {
        List<Option> options = new ArrayList<>();
        Query files = null;
        for (FileChoiceContext choice : context.fileChoice()) {
            Position position = Terminals.position(choice);
            if (choice.option() != null) {
                options.addAll(OptionBuilder.options(List.of(choice.option())));
            } else if (choice.query() == null) {
                options.add(OptionBuilder.flag("DRY_RUN", true, position));
            } else {
                // A placeholder option, so that a second FILES is reported as a duplicate.
                options.add(new Option("FILES", new OptionValue.Values(List.of()), position));
                files = new QueryBuilder().query(choice.query());
            }
        }
        return new Statement.PipeCommand(
                Terminals.name(context.oldName().name()),
                context.oldName().EXISTS() != null,
                Statement.PipeCommand.Verb.valueOf(Terminals.upperCase(context.verb)),
                options,
                files);
    }
}
