package dev.penstock.service.config;

import dev.penstock.service.engine.Engine;
import dev.penstock.service.statements.objects.Definer;
import dev.penstock.service.statements.session.Session;
import dev.penstock.sql.parser.ParsedStatement;
import dev.penstock.sql.parser.SqlParser;
import dev.penstock.sql.parser.SqlText;
import dev.penstock.sql.tree.CreateMode;
import dev.penstock.sql.tree.Name;
import dev.penstock.sql.tree.Position;
import dev.penstock.sql.tree.SqlException;
import dev.penstock.sql.tree.Statement;
import dev.penstock.store.definitions.Definition;
import dev.penstock.store.definitions.Draft;
import dev.penstock.store.definitions.Namespace;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Makes the catalog hold what the config declares, all or nothing, through the executors that statements use. */
public final class ConfigApplier {
    private static final Logger LOG = LoggerFactory.getLogger(ConfigApplier.class);

    private ConfigApplier() {}

    public static void apply(Config config, Engine engine) {
        List<String> report = engine.store().definitions().change(draft -> {
            Definer definer = new Definer(engine, draft, new Session(Namespace.DEFAULT), Definer.Intent.DECLARATION);
            config.setup().forEach(script -> runSetup(script, definer));
            config.pipes().forEach(pipe -> declare(pipe, definer));
            definer.removeUndeclaredPipes();
            return Stream.concat(draft.changes().stream().map(ConfigApplier::describe), definer.notices().stream())
                    .toList();
        });
        report.forEach(line -> LOG.info("{}", line));
    }

    private static void runSetup(SourceText script, Definer definer) {
        for (ParsedStatement parsed : script.reading(() -> SqlParser.parseScript(script.text()))) {
            script.reading(() -> at(
                    parsed.position(),
                    () -> definer.apply(parsed.statement()).orElseThrow(() -> refusal(parsed.statement()))));
        }
    }

    private static SqlException refusal(Statement statement) {
        return SqlException.invalid(
                statement instanceof Statement.TableCreation
                        ? "setup cannot create a table from a query. List its columns, or run this with penstock sql."
                        : "setup takes only CREATE and USE. Run other statements with penstock sql.");
    }

    private static void declare(PipeConfig pipe, Definer definer) {
        String stated = pipe.name().text();
        // YAML keys often have dashes, which SQL allows only in quotes.
        Name name = pipe.name()
                .reading(() ->
                        SqlParser.parseName(stated.matches("\\w+(-\\w+)+") ? SqlText.identifier(stated) : stated));
        String text = pipe.copy().text();
        pipe.copy().reading(() -> {
            if (!(SqlParser.parse(text) instanceof Statement.Copy copy)) {
                throw SqlException.invalid("copy takes a COPY INTO statement.");
            }
            return definer.createPipe(CreateMode.CREATE, name, copy, text, pipe.settings());
        });
    }

    /** Gives a mistake that has no place of its own that of its statement. */
    private static String at(Position statement, Supplier<String> step) {
        try {
            return step.get();
        } catch (SqlException e) {
            throw e.position() != null ? e : SqlException.invalid(String.valueOf(e.getMessage()), statement);
        }
    }

    private static String describe(Draft.Change change) {
        String verb = change.before() == null ? "Created " : change.after() == null ? "Removed " : "Changed ";
        return verb + Definition.kindName(change.subject().getClass()) + " "
                + change.subject().name() + ".";
    }
}
