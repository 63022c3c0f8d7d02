package dev.penstock.cli;

import dev.penstock.cli.scripts.ShellOption;
import dev.penstock.cli.scripts.ShellVariables;
import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;

/** The options and variables of one run of {@code penstock sql}. */
final class ShellSettings {
    final ShellVariables variables = new ShellVariables();
    private final Map<ShellOption, String> chosen = new EnumMap<>(ShellOption.class);

    ShellSettings(OutputFormat format, boolean timing) {
        chosen.put(ShellOption.OUTPUT_FORMAT, format.name().toLowerCase(Locale.ROOT));
        chosen.put(ShellOption.TIMING, String.valueOf(timing));
    }

    /** Sets an option from {@code option=value}. */
    void set(String setting) {
        ShellOption.Setting parsed = ShellOption.parse(setting);
        chosen.put(parsed.option(), parsed.choice());
    }

    String get(ShellOption option) {
        return chosen.getOrDefault(option, option.choices().get(0));
    }

    boolean isOn(ShellOption option) {
        return get(option).equals("true");
    }

    OutputFormat format() {
        String choice = get(ShellOption.OUTPUT_FORMAT);
        return choice.equals("psql") ? OutputFormat.TABLE : OutputFormat.valueOf(choice.toUpperCase(Locale.ROOT));
    }

    String substitute(String text) {
        return substitutes() ? variables.substitute(text) : text;
    }

    String substituteInSql(String statement) {
        return substitutes() ? variables.substituteInSql(statement) : statement;
    }

    /** Under "auto", substitution is off until a variable is defined, so that {@code &} in URLs and strings is kept. */
    private boolean substitutes() {
        String choice = get(ShellOption.VARIABLE_SUBSTITUTION);
        return choice.equals("true")
                || (choice.equals("auto") && !variables.all().isEmpty());
    }
}
