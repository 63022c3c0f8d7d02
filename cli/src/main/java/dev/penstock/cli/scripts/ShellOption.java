package dev.penstock.cli.scripts;

import dev.penstock.sql.tree.SqlException;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The options that {@code -o} and {@code !set} can set, with SnowSQL's names. */
public enum ShellOption {
    EXIT_ON_ERROR("true false", "Whether an error stops a script."),
    FRIENDLY("true false", "Whether the shell greets."),
    HEADER("true false", "Whether a table or CSV starts with the columns' names."),
    OUTPUT_FORMAT("table psql csv json", "How results are printed. psql is another name for table."),
    TIMING("true false", "Whether each result is followed by its row count and time."),
    VARIABLE_SUBSTITUTION(
            "auto true false", "Whether &NAME is replaced by a variable. auto turns it on once one is defined.");

    public record Setting(ShellOption option, String choice) {}

    private final String choices;
    private final String description;

    ShellOption(String choices, String description) {
        this.choices = choices;
        this.description = description;
    }

    /** Parses {@code option=value}. */
    public static Setting parse(String setting) {
        String[] parts = setting.strip().toLowerCase(Locale.ROOT).split("\\s*=\\s*", 2);
        ShellOption option = Stream.of(values())
                .filter(known -> known.word().equals(parts[0]))
                .findFirst()
                .orElseThrow(() -> SqlException.invalid("There is no option " + parts[0] + ". The options are "
                        + Stream.of(values()).map(ShellOption::word).collect(Collectors.joining(", ")) + "."));
        if (parts.length < 2 || !option.choices().contains(parts[1])) {
            throw SqlException.invalid(
                    "Write " + option.word() + "= and one of " + String.join(", ", option.choices()) + ".");
        }
        return new Setting(option, parts[1]);
    }

    public String word() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** The allowed values. The first is the default. */
    public List<String> choices() {
        return List.of(choices.split(" ", -1));
    }

    public String description() {
        return description;
    }
}
