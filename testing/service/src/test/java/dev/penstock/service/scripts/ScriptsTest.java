package dev.penstock.service.scripts;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertAll;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.penstock.cli.ValueText;
import dev.penstock.query.rows.ResultColumn;
import dev.penstock.query.rows.Rows;
import dev.penstock.service.pipes.PipeRegistry;
import dev.penstock.service.runtime.Engine;
import dev.penstock.service.runtime.EngineSettings;
import dev.penstock.service.runtime.stages.LocalFolders;
import dev.penstock.service.runtime.users.User;
import dev.penstock.service.statements.StatementRunner;
import dev.penstock.service.statements.session.Result;
import dev.penstock.service.statements.session.Session;
import dev.penstock.sql.tree.SqlException;
import dev.penstock.store.definitions.Namespace;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs each {@link Script} on a new store. {@code -Dscripts=name} runs those whose file name starts so. */
class ScriptsTest {
    private static final Path SCRIPTS = Path.of("src/test/resources/dev/penstock/service/scripts");

    static List<String> scripts() throws IOException {
        try (Stream<Path> files = Files.list(SCRIPTS)) {
            return files.map(file -> file.getFileName().toString())
                    .filter(name -> name.endsWith(".sql") && name.startsWith(System.getProperty("scripts", "")))
                    .sorted()
                    .toList();
        }
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("scripts")
    void eachStatementGivesWhatItsScriptExpects(String name, @TempDir Path folder) throws IOException {
        Script script = Script.parse(Files.readAllLines(SCRIPTS.resolve(name)));
        Path files = Files.createDirectory(folder.resolve("files"));
        try (Engine engine =
                Engine.open(EngineSettings.of(folder.resolve("data"), new LocalFolders(folder, List.of(files))))) {
            StatementRunner runner = new StatementRunner(engine, new PipeRegistry(engine));
            Session session = new Session(User.ADMIN, Namespace.DEFAULT);
            runner.run("CREATE STAGE files URL = 'file://files/'", session).close();
            assertAll(name, script.steps().stream().map(step -> () -> {
                if (step.text().startsWith(Script.FILE)) {
                    write(files.resolve(step.text().substring(Script.FILE.length())), step.marked('|'));
                } else {
                    check(name + ":" + step.line() + " " + step.text(), step, runner, session);
                }
            }));
        }
    }

    private static void write(Path file, List<String> lines) throws IOException {
        Files.createDirectories(requireNonNull(file.getParent()));
        try (OutputStream plain = Files.newOutputStream(file);
                OutputStream out = file.toString().matches(".*\\.gz(ip)?") ? new GZIPOutputStream(plain) : plain) {
            out.write(lines.stream().map(line -> line + "\n").collect(joining()).getBytes(UTF_8));
        }
    }

    private static void check(String place, Script.Step step, StatementRunner runner, Session session) {
        List<String> errors = step.marked('!');
        try (Result result = runner.run(step.text(), session)) {
            List<String> rows = lines(place, result.batches().rows(), step.marked('#'));
            assertThat(errors).as("%s should fail, but gave %s", place, rows).isEmpty();
            List<String> expected = step.marked('>');
            if (!expected.isEmpty()) {
                for (int i = 0; i < Math.min(rows.size(), expected.size()); i++) {
                    if (pattern(expected.get(i)).matcher(rows.get(i)).matches()) {
                        rows.set(i, expected.get(i));
                    }
                }
                assertEquals(expected, rows, place);
            }
            step.marked('~')
                    .forEach(notice -> assertThat(String.join("\n", result.notices()))
                            .as(place)
                            .containsPattern(pattern(notice)));
        } catch (SqlException e) {
            String error = e.code() + " " + e.getMessage();
            assertThat(errors).as("%s failed: %s", place, error).isNotEmpty();
            errors.forEach(part -> assertThat(error).as(place).containsPattern(pattern(part)));
        }
    }

    private static List<String> lines(String place, Rows rows, List<String> headings) {
        List<String> names = rows.columns().stream().map(ResultColumn::name).toList();
        List<String> chosen =
                headings.isEmpty() ? names : List.of(headings.get(0).split(" \\| ", -1));
        assertThat(names).as(place).containsAll(chosen);
        List<String> lines = new ArrayList<>();
        for (List<@Nullable Object> row = rows.next(); row != null; row = rows.next()) {
            List<String> cells = new ArrayList<>();
            for (int i = 0; i < chosen.size(); i++) {
                Object value = row.get(headings.isEmpty() ? i : names.indexOf(chosen.get(i)));
                cells.add(value == null ? "NULL" : ValueText.of(value));
            }
            lines.add(String.join(" | ", cells).replace("\n", "\\n").stripTrailing());
        }
        if (lines.isEmpty()) {
            lines.add("(no rows)");
        }
        return lines;
    }

    private static Pattern pattern(String expected) {
        return Pattern.compile(
                Stream.of(expected.stripTrailing().split("\\.\\.\\.", -1))
                        .map(Pattern::quote)
                        .collect(joining(".*")),
                Pattern.DOTALL);
    }
}
