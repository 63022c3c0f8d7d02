package dev.penstock.service.config;

import dev.penstock.expressions.names.Suggestions;
import dev.penstock.service.runtime.UnitParser;
import dev.penstock.sql.parser.SqlParser;
import dev.penstock.sql.tree.Name;
import dev.penstock.sql.tree.SqlException;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.ZoneId;
import java.util.stream.Stream;

/**
 * Parses single values of the config. A bad value throws an {@link IllegalArgumentException} whose message is for
 * users.
 */
final class ConfigValues {
    private static final int MAX_NESTING = 10_000;

    private ConfigValues() {}

    static <E extends Enum<E>> E choice(String text, Class<E> choices, String expected) {
        return Stream.of(choices.getEnumConstants())
                .filter(choice -> choice.name().equalsIgnoreCase(text))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("It takes " + expected + "."));
    }

    static Name name(String text) {
        try {
            return SqlParser.parseName(text);
        } catch (SqlException e) {
            throw new IllegalArgumentException(e.getMessage(), e);
        }
    }

    static Duration retention(String text) {
        return text.equalsIgnoreCase("forever") ? Duration.ZERO : UnitParser.duration(text);
    }

    static long fileCount(String text) {
        require(text.matches("[1-9][0-9]{0,11}"), "It takes a whole number from 1.");
        return Long.parseLong(text);
    }

    static boolean isSnowflake(String defaults) {
        require(defaults.matches("(?i)penstock|snowflake"), "It takes penstock or snowflake.");
        return defaults.equalsIgnoreCase("snowflake");
    }

    static int nesting(String text) {
        require(
                text.matches("[1-9][0-9]{0,4}") && Integer.parseInt(text) <= MAX_NESTING,
                "It takes a number from 1 to " + MAX_NESTING + ".");
        return Integer.parseInt(text);
    }

    static String host(String text) {
        require(
                text.matches("[A-Za-z0-9.-]+|[0-9A-Fa-f]*:[0-9A-Fa-f]*:[0-9A-Fa-f:.]*"),
                "It takes a host name or an address, with no port.");
        return text;
    }

    static int port(String text) {
        require(text.matches("[0-9]{1,5}") && Integer.parseInt(text) <= 65_535, "It takes a number from 0 to 65535.");
        return Integer.parseInt(text);
    }

    static long sizeWithin(String text, long min, long max, String message) {
        long bytes = UnitParser.size(text);
        require(bytes >= min && bytes <= max, message);
        return bytes;
    }

    static ZoneId zone(String text) {
        try {
            return ZoneId.of(text);
        } catch (DateTimeException e) {
            throw new IllegalArgumentException(
                    "It takes a name such as UTC or Europe/Paris."
                            + Suggestions.didYouMean(text, ZoneId.getAvailableZoneIds()),
                    e);
        }
    }

    private static void require(boolean valid, String message) {
        if (!valid) {
            throw new IllegalArgumentException(message);
        }
    }
}
