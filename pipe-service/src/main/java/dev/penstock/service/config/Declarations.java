package dev.penstock.service.config;

import dev.penstock.service.statements.StatementTable;
import dev.penstock.service.statements.objects.CreateStatements;
import dev.penstock.service.statements.objects.DraftEditor;
import dev.penstock.sql.parser.SqlParser;
import dev.penstock.sql.parser.SqlText;
import dev.penstock.sql.parser.StatementSource;
import dev.penstock.sql.tree.CreateMode;
import dev.penstock.sql.tree.Name;
import dev.penstock.sql.tree.Position;
import dev.penstock.sql.tree.SqlException;
import dev.penstock.sql.tree.Statement;
import java.util.List;
import java.util.function.Consumer;

/** Runs all that a config declares on a draft, through the executors that statements use, and goes on past mistakes. */
final class Declarations {
    private final DraftEditor editor;
    private final Mistakes mistakes;
    private final Casualties casualties;

    Declarations(DraftEditor editor, Mistakes mistakes, Casualties casualties) {
        this.editor = editor;
        this.mistakes = mistakes;
        this.casualties = casualties;
    }

    void run(Config config) {
        config.setup().forEach(this::runSetup);
        config.pipes().forEach(this::declare);
        editor.removeUndeclaredPipes();
    }

    private void runSetup(SourceText script) {
        List<StatementSource> statements;
        try {
            statements = SqlParser.split(script.text());
        } catch (SqlException e) {
            note(script, e);
            casualties.addUnknown();
            return;
        }
        for (StatementSource source : statements) {
            SourceText text = script.part(source.text(), source.start().line());
            if (!attempt(text, this::define)) {
                casualties.add(text);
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
            // YAML keys often have dashes, which SQL allows only in quotes.
            name = SqlParser.parseName(stated.matches("\\w+(-\\w+)+") ? SqlText.identifier(stated) : stated);
        } catch (SqlException e) {
            note(pipe.name(), e);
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

    /** False if the statement did not run. One that lacks a variable is not tried: that mistake is noted already. */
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
            if (statement == null || mistakes.isEmpty() || !casualties.explain(e, statement)) {
                note(text, e);
            }
            return false;
        }
    }

    private void note(SourceText text, SqlException failure) {
        Position place = failure.position();
        mistakes.add(
                text.file(), text.lineInFile(place == null ? 1 : place.line()), String.valueOf(failure.getMessage()));
    }

    private static SqlException refusal(Statement statement) {
        return SqlException.invalid(
                statement instanceof Statement.TableCreation
                        ? "setup cannot create a table from a query. List its columns, or run this with penstock sql."
                        : "setup takes only CREATE and USE. Run other statements with penstock sql.");
    }
}
