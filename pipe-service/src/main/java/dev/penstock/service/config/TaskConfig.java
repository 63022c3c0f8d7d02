package dev.penstock.service.config;

import dev.penstock.service.pipes.tasks.Schedule;
import dev.penstock.service.runtime.UnitParser;
import dev.penstock.sql.parser.SqlParser;
import dev.penstock.sql.parser.SqlText;
import dev.penstock.sql.parser.StatementSource;
import dev.penstock.sql.parser.TaskBodyParser;
import dev.penstock.sql.tree.CreateMode;
import dev.penstock.sql.tree.Name;
import dev.penstock.sql.tree.Option;
import dev.penstock.sql.tree.OptionValue;
import dev.penstock.sql.tree.Position;
import dev.penstock.sql.tree.SqlFragment;
import dev.penstock.sql.tree.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One entry of the config's {@code tasks}.
 *
 * @param options the keys that stand for options of CREATE TASK, such as {@code schedule}
 */
public record TaskConfig(
        SourceText name, SourceText sql, @Nullable SourceText when, List<Name> after, List<Option> options) {
    private static final Position START = new Position(1, 1);

    /** Reads an entry. It is empty if it lacks its SQL; every error is recorded in the section. */
    static Optional<TaskConfig> read(SourceText name, ConfigSection task) {
        task.allowing("sql", "when", "schedule", "after", "timeout").requiring("sql");
        List<Option> options = new ArrayList<>();
        task.parsed("schedule", TaskConfig::schedule).ifPresent(options::add);
        task.parsed("timeout", TaskConfig::timeout).ifPresent(options::add);
        List<Name> after = task.list("after", text -> ConfigValues.name(quotedIfDashed(text)));
        SourceText when = task.sql("when").orElse(null);
        return task.sql("sql").map(sql -> new TaskConfig(name, sql, when, after, options));
    }

    /** YAML keys often have dashes, which SQL allows only in quotes. */
    static String quotedIfDashed(String name) {
        return name.matches("\\w+(-\\w+)+") ? SqlText.identifier(name) : name;
    }

    /** The statement that the entry stands for. The positions of its errors are lines of the config file. */
    Statement.CreateTask toStatement() {
        Position entry = new Position(name.firstLine(), 1);
        Name parsed = TaskBodyParser.within(
                new StatementSource(name.text(), entry), () -> SqlParser.parseName(quotedIfDashed(name.text())));
        return new Statement.CreateTask(
                CreateMode.CREATE,
                new Name(parsed.parts(), entry),
                options,
                after.stream().map(before -> new Name(before.parts(), entry)).toList(),
                when == null ? null : fragment(when.part(when.text().replaceFirst("[;\\s]+$", ""), 1)),
                fragment(sql));
    }

    /** Whether a variable in its SQL has no value, which is an error that is already recorded. */
    boolean lacksVariable() {
        return !sql.unset().isEmpty() || (when != null && !when.unset().isEmpty());
    }

    /** The entry as one string, without line numbers, for fingerprinting. */
    String declaration() {
        return String.join(
                "\0",
                name.text(),
                sql.text(),
                when == null ? "" : when.text(),
                after.toString(),
                SqlText.options(options));
    }

    private static SqlFragment fragment(SourceText text) {
        return new SqlFragment(text.text().stripTrailing(), new Position(text.firstLine(), 1));
    }

    private static Option schedule(String text) {
        var unused = Schedule.parse(text);
        return new Option("SCHEDULE", new OptionValue.Text(text), START);
    }

    private static Option timeout(String text) {
        Duration timeout = UnitParser.duration(text);
        if (timeout.compareTo(Duration.ofDays(7)) > 0) {
            throw new IllegalArgumentException("It goes up to 7d.");
        }
        return new Option(
                "USER_TASK_TIMEOUT_MS", new OptionValue.NumberValue(String.valueOf(timeout.toMillis())), START);
    }
}
