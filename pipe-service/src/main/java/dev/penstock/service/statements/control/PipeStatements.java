package dev.penstock.service.statements.control;

import dev.penstock.expressions.names.Names;
import dev.penstock.service.pipes.PipeRegistry;
import dev.penstock.service.pipes.PipeStatus;
import dev.penstock.service.pipes.PipeStatuses;
import dev.penstock.service.pipes.ReadyPipe;
import dev.penstock.service.runtime.Engine;
import dev.penstock.service.statements.objects.ObjectStatements;
import dev.penstock.service.statements.session.Result;
import dev.penstock.service.statements.session.Session;
import dev.penstock.service.statements.session.StatementFamily;
import dev.penstock.sql.parser.SqlParser;
import dev.penstock.sql.tree.Statement;
import dev.penstock.store.definitions.Namespace;
import dev.penstock.store.definitions.Pipe;
import dev.penstock.store.definitions.QualifiedName;
import dev.penstock.store.types.ColumnType;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The statements that steer pipes and ask after them. */
public record PipeStatements(Engine engine, PipeRegistry pipes, ObjectStatements.Queries queries)
        implements StatementFamily {
    @Override
    public Optional<Result> run(Statement statement, Session session) {
        if (statement instanceof Statement.PipeOrder order) {
            return Optional.of(carryOut(order, session));
        }
        if (statement instanceof Statement.ShowPipeStatus show) {
            return Optional.of(new Result(new StatusReports(engine, pipes).table(show.like()), List.of()));
        }
        return statement instanceof Statement.ExplainFile explain
                ? Optional.of(explain(explain, session.namespace()))
                : Optional.empty();
    }

    private Result explain(Statement.ExplainFile statement, Namespace namespace) {
        List<PipeStatus> statuses = new PipeStatuses(engine, pipes).all();
        FileFinder finder = new FileFinder(engine, pipes.current(), namespace);
        FileFinder.Found found = finder.find(statement.file(), statement.position());
        List<String> notices = new ArrayList<>(finder.notices());
        List<ExplainFile.Line> lines = new ArrayList<>();
        for (FoundFile file : found.files()) {
            lines.addAll(new ExplainFile(file, found.suggestions(), engine.store(), statuses, pipes.current())
                    .tell(notices));
        }
        if (found.files().isEmpty()) {
            FileExplanation none = new FileExplanation(
                    FileExplanation.Verdict.NOT_FOUND, "No stage has such a file, and none has been loaded.");
            lines.add(new ExplainFile.Line(
                    statement.file(), null, null, none.and(ExplainFile.advice(found.suggestions()))));
        }
        return new Result(ExplainFile.layout().of(lines), notices);
    }

    private Result carryOut(Statement.PipeOrder order, Session session) {
        QualifiedName name = Names.qualify(Pipe.class, order.name(), session.namespace());
        ReadyPipe pipe = pipes.refresh().find(name).orElse(null);
        if (pipe == null) {
            if (!order.ifExists()) {
                Names.require(
                        Pipe.class,
                        name,
                        order.name().position(),
                        engine.store().definitions().current());
            }
            return Result.status(ObjectStatements.DONE, List.of());
        }
        StageLocator locator = new StageLocator(engine, session.namespace());
        PipePaths paths = new PipePaths(pipe, path -> locator.locate(SqlParser.parseStagePath(path)));
        Optional<LoadCommand> ofOneLoad = LoadCommand.read(engine.store(), paths, order);
        if (ofOneLoad.isPresent()) {
            return ofOneLoad.get().run();
        }
        FileChoice choice = FileChoice.read(
                order,
                paths,
                engine.settings().reading().timeZone(),
                query -> queries.run(query, session, List.of(ColumnType.Text.VARCHAR)));
        return new FileCommand(engine.store(), paths, order.verb(), choice).carryOut();
    }
}
