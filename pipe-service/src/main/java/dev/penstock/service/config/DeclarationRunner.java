package dev.penstock.service.config;

import dev.penstock.service.statements.StatementTable;
import dev.penstock.service.statements.TaskBodies;
import dev.penstock.service.statements.objects.CreateStatements;
import dev.penstock.service.statements.objects.DraftEditor;
import dev.penstock.service.statements.objects.TaskStatements;
import dev.penstock.sql.parser.SqlParser;
import dev.penstock.sql.parser.StatementSource;
import dev.penstock.sql.tree.CreateMode;
import dev.penstock.sql.tree.Name;
import dev.penstock.sql.tree.Position;
import dev.penstock.sql.tree.SqlException;
import dev.penstock.sql.tree.Statement;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/**
 * Runs a config's setup statements, pipes and tasks on a draft, through the ordinary executors. It collects errors and carries
 * on.
 */
final class DeclarationRunner {
    private final DraftEditor editor;
    private final ConfigErrors errors;
    private final FailedDeclarations failed;

    DeclarationRunner(DraftEditor editor, ConfigErrors errors, FailedDeclarations failed) {
        this.editor = editor;
        this.errors = errors;
        this.failed = failed;
    }

    void run(Config config) {
        config.setup().forEach(this::runSetup);
        config.pipes().forEach(this::declare);
        List<TaskConfig> declared = config.tasks().stream()
                .filter(task -> attempt(task, TaskStatements::declare))
                .toList();
        editor.removeUndeclared();
        editor.recordDeclaredTables();
        declared.forEach(task -> attempt(task, TaskStatements::checkPredecessors));
    }

    /** Returns false if the step failed. */
    private boolean attempt(TaskConfig task, BiConsumer<TaskStatements, Statement.CreateTask> step) {
        SourceText name = task.name();
        Statement.CreateTask create = null;
        try {
            create = task.toStatement();
            if (!task.lacksVariable()) {
                step.accept(new TaskStatements(editor, TaskBodies::parse), create);
                return true;
            }
        } catch (SqlException e) {
            if (create == null || errors.isEmpty() || !failed.mayHaveCaused(e, create)) {
                Position place = e.position();
                errors.add(
                        name.file(), place == null ? name.firstLine() : place.line(), String.valueOf(e.getMessage()));
            }
        }
        failed.addName(TaskConfig.quotedIfDashed(name.text()));
        return false;
    }

    private void runSetup(SourceText script) {
        List<StatementSource> statements;
        try {
            statements = SqlParser.split(script.text());
        } catch (SqlException e) {
            addError(script, e);
            failed.addUnknown();
            return;
        }
        for (StatementSource source : statements) {
            SourceText text = script.part(source.text(), source.start().line());
            if (!attempt(text, this::define)) {
                failed.add(text);
            }
        }
    }

    private void define(Statement statement) {
        if (!StatementTable.kindOf(statement).runInSetup(editor, statement)) {
            throw refusal(statement);
        }
    }

    private void declare(PipeConfig pipe) {
        String stated = pipe.name().text();
        Name name;
        try {
            name = SqlParser.parseName(TaskConfig.quotedIfDashed(stated));
        } catch (SqlException e) {
            addError(pipe.name(), e);
            return;
        }
        attempt(pipe.copy(), statement -> {
            if (!(statement instanceof Statement.Copy copy)) {
                throw SqlException.invalid("copy takes a COPY INTO statement.");
            }
            CreateStatements.pipe(
                    editor, CreateMode.CREATE, name, copy, pipe.copy().text(), pipe.settings());
        });
    }

    /**
     * Returns false if the statement did not run. One with an unset variable is skipped, since that error is already
     * recorded.
     */
    private boolean attempt(SourceText text, Consumer<Statement> step) {
        if (!text.unset().isEmpty()) {
            return false;
        }
        Statement statement = null;
        try {
            statement = SqlParser.parse(text.text());
            step.accept(statement);
            return true;
        } catch (SqlException e) {
            if (statement == null || errors.isEmpty() || !failed.mayHaveCaused(e, statement)) {
                addError(text, e);
            }
            return false;
        }
    }

    private void addError(SourceText text, SqlException failure) {
        Position place = failure.position();
        errors.add(
                text.file(), text.lineInFile(place == null ? 1 : place.line()), String.valueOf(failure.getMessage()));
    }

    private static SqlException refusal(Statement statement) {
        return SqlException.invalid(
                statement instanceof Statement.TableCreation
                        ? "setup cannot create a table from a query. List its columns, or run this with penstock sql."
                        : "setup takes only CREATE and USE. Run other statements with penstock sql.");
    }
}
