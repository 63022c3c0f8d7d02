package dev.penstock.cli.scripts;

import dev.penstock.sql.tree.SqlException;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** The commands that start with !, by SnowSQL's names. */
public enum ShellCommand {
    DEFINE("NAME=VALUE", "Defines a variable, for which &NAME stands from then on."),
    EXIT("", "Leaves the shell, or ends the script.", "!quit", "!disconnect"),
    HELP("", "Lists these commands."),
    OPTIONS("", "Lists the options and their values."),
    PRINT("TEXT", "Prints the text."),
    SET("OPTION=VALUE", "Sets an option, such as output_format=csv."),
    SOURCE("FILE", "Runs a file of statements and commands.", "!load"),
    VARIABLES("", "Lists the variables and their values.", "!vars");

    /** A parsed command line. A trailing semicolon has been removed from the argument. */
    public record Call(ShellCommand command, String argument) {}

    private final String argument;
    private final String description;
    private final String aliases;

    ShellCommand(String argument, String description, String... aliases) {
        this.argument = argument;
        this.description = description;
        this.aliases = String.join(" ", aliases);
    }

    public static Call parse(String line) {
        String[] parts = line.strip().replaceFirst(";$", "").split("\\s+", 2);
        String word = parts[0].toLowerCase(Locale.ROOT);
        String argument = parts.length > 1 ? parts[1].strip() : "";
        ShellCommand command = Stream.of(values())
                .filter(known -> known.word().equals(word)
                        || List.of(known.aliases.split(" ", -1)).contains(word))
                .findFirst()
                .orElseThrow(() -> SqlException.invalid("There is no command " + word + ". !help lists the commands."));
        if (command != PRINT && argument.isEmpty() != command.argument.isEmpty()) {
            throw SqlException.invalid("Write it as " + command.usage() + ", on a line of its own.");
        }
        return new Call(command, argument);
    }

    public String word() {
        return "!" + name().toLowerCase(Locale.ROOT);
    }

    public String usage() {
        return (word() + " " + argument).strip();
    }

    public String aliases() {
        return aliases;
    }

    public String description() {
        return description;
    }
}
