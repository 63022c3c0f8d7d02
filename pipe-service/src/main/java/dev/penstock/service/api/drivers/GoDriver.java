package dev.penstock.service.api.drivers;

import dev.penstock.copy.plan.FilePattern;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Where Snowflake's Go driver reads or writes the protocol unlike the others. */
final class GoDriver {
    /** A wildcard, a class of plain characters and ranges, or any other character. */
    private static final Pattern GLOB_PART = Pattern.compile("(?s)([*?])|(\\[\\^?[\\p{L}\\d_ .-]+])|.");

    private GoDriver() {}

    /** Go adds the fraction to the whole seconds whatever their sign, so 0.75 s before 1970 must be spelt -1.25. */
    static String timestamp(BigDecimal epochSeconds) {
        BigDecimal whole = epochSeconds.setScale(0, RoundingMode.FLOOR);
        return whole.toPlainString()
                + epochSeconds.subtract(whole).toPlainString().substring(1);
    }

    /**
     * Go repeats a PUT for each file, with a path made of the original, less the characters at its end that the file's
     * name has too, and then that name. So for {@code trips_*.csv} it sends {@code trips_*trips_1.csv.gz}, and the name
     * is what follows the longest start that ends in a wildcard and matches it.
     */
    static String fileName(String localPath) {
        String sent = localPath.substring(Math.max(localPath.lastIndexOf('/'), localPath.lastIndexOf('\\')) + 1);
        return "*?]"
                .chars()
                .map(wildcard -> sent.lastIndexOf(wildcard) + 1)
                .filter(cut ->
                        cut > 0 && cut < sent.length() && startsLike(sent.substring(cut), sent.substring(0, cut)))
                .boxed()
                .max(Integer::compare)
                .map(sent::substring)
                .orElse(sent);
    }

    private static boolean startsLike(String name, String glob) {
        String regex = GLOB_PART
                .matcher(glob)
                .results()
                .map(part -> part.group(1) != null
                        ? part.group().replace("*", ".*").replace('?', '.')
                        : Objects.requireNonNullElse(part.group(2), Pattern.quote(part.group())))
                .collect(Collectors.joining("", "(?s)", ".*"));
        try {
            return FilePattern.of(regex).test(name) == FilePattern.Match.YES;
        } catch (IllegalArgumentException backwardRange) {
            return false;
        }
    }
}
