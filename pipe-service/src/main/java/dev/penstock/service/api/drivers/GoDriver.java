package dev.penstock.service.api.drivers;

import dev.penstock.copy.plan.FilePattern;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Workarounds for the ways in which Snowflake's Go driver differs from the other drivers. */
final class GoDriver {
    /** A wildcard, a class of plain characters and ranges, or any other character. */
    private static final Pattern GLOB_PART = Pattern.compile("(?s)([*?])|(\\[\\^?[\\p{L}\\d_ .-]+])|.");

    private GoDriver() {}

    /**
     * Formats epoch seconds for Go, which adds the fraction to the whole seconds whatever their sign: -0.75 becomes
     * -1.25.
     */
    static String timestamp(BigDecimal epochSeconds) {
        BigDecimal whole = epochSeconds.setScale(0, RoundingMode.FLOOR);
        return whole.toPlainString()
                + epochSeconds.subtract(whole).toPlainString().substring(1);
    }

    /**
     * Extracts the file name from the path of Go's per-file PUT. Go trims from the end of the original path every
     * character that occurs in the file's name, and appends that name: for {@code trips_*.csv} it sends {@code
     * trips_*trips_1.csv.gz}. So the name is what follows the longest prefix that ends in a wildcard and matches the
     * rest.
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
