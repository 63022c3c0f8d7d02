package dev.penstock.service.statements.control;

import dev.penstock.expressions.names.Names;
import dev.penstock.service.pipes.PipeRegistry;
import dev.penstock.service.pipes.PipeStatus;
import dev.penstock.service.pipes.PipeStatuses;
import dev.penstock.service.pipes.ReadyPipe;
import dev.penstock.service.statements.session.QueryRunner;
import dev.penstock.service.statements.session.Result;
import dev.penstock.sql.parser.SqlParser;
import dev.penstock.sql.tree.Statement;
import dev.penstock.store.definitions.Pipe;
import dev.penstock.store.definitions.QualifiedName;
import dev.penstock.store.tables.TableStore;
import dev.penstock.store.types.ColumnType;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The statements that steer pipes and ask after them. */
public record PipeStatements(TableStore store, PipeRegistry pipes, StageLocator locator) {

    public Result explain(Statement.ExplainFile statement) {
        List<PipeStatus> statuses = new PipeStatuses(store, pipes).all();
        FileFinder finder = new FileFinder(store, pipes.current(), locator);
        FileFinder.Found found = finder.find(statement.file(), statement.position());
        List<String> notices = new ArrayList<>(finder.notices());
        List<ExplainFile.Line> lines = new ArrayList<>();
        for (FoundFile file : found.files()) {
            lines.addAll(new ExplainFile(file, found.suggestions(), store, statuses, pipes.current()).tell(notices));
        }
        if (found.files().isEmpty()) {
            FileExplanation none = new FileExplanation(
                    FileExplanation.Verdict.NOT_FOUND, "No stage has such a file, and none has been loaded.");
            lines.add(new ExplainFile.Line(
                    statement.file(), null, null, none.and(ExplainFile.advice(found.suggestions()))));
        }
        return new Result(ExplainFile.layout().of(lines), notices);
    }

    public Result execute(Statement.PipeCommand command, QueryRunner queries, ZoneId zone) {
        QualifiedName name = Names.qualify(Pipe.class, command.name(), locator.namespace());
        ReadyPipe pipe = pipes.refresh().find(name).orElse(null);
        if (pipe == null) {
            if (!command.ifExists()) {
                Names.require(
                        Pipe.class,
                        name,
                        command.name().position(),
                        store.definitions().current());
            }
            return Result.status(Result.DONE, List.of());
        }

        PipePaths paths = new PipePaths(pipe, path -> locator.locate(SqlParser.parseStagePath(path)));
        Optional<LoadCommand> ofOneLoad = LoadCommand.read(store, paths, command);
        if (ofOneLoad.isPresent()) {
            return ofOneLoad.get().run();
        }
        FileChoice choice = FileChoice.read(
                command,
                paths,
                zone,
                query -> queries.run(query, List.of(ColumnType.Text.VARCHAR)).rows());
        return new FileCommand(store, paths, command.verb(), choice).execute();
    }
}
