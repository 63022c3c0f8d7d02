package dev.penstock.cli;

import dev.penstock.cli.scripts.ShellOption;
import dev.penstock.cli.scripts.Variables;
import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;

/** The options and variables of one run of {@code penstock sql}. */
final class Settings {
    final Variables variables = new Variables();
    private final Map<ShellOption, String> chosen = new EnumMap<>(ShellOption.class);

    Settings(OutputFormat format, boolean timing) {
        chosen.put(ShellOption.OUTPUT_FORMAT, format.name().toLowerCase(Locale.ROOT));
        chosen.put(ShellOption.TIMING, String.valueOf(timing));
    }

    /** Takes {@code option=value}. */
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

    /** A script that knows nothing of variables keeps the {@code &} of its URLs and strings. */
    private boolean substitutes() {
        String choice = get(ShellOption.VARIABLE_SUBSTITUTION);
        return choice.equals("true")
                || (choice.equals("auto") && !variables.all().isEmpty());
    }
}
