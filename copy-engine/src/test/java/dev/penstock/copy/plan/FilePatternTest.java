package dev.penstock.copy.plan;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class FilePatternTest {
    private static final List<String> PIECES = List.of(
            "a", "b", ".", "(", "(", ")", ")", "(?:", "(?=", "(?<!", "(?i)", "(?<n>", "|", "*", "+", "?", "{2}",
            "{0,1}", "[", "]", "[^", "&&", "^", "$", "\\b", "\\1", "\\(", "\\Q(\\E", "\\p{L}", "\\x{61}", "\\");

    @Test
    void aPatternMatchesAsTheJdksDoes() {
        Random random = new Random(1);
        for (int trial = 0; trial < 50_000; trial++) {
            String regex = random.ints(1 + random.nextInt(7), 0, PIECES.size())
                    .mapToObj(PIECES::get)
                    .collect(Collectors.joining());
            Pattern plain;
            try {
                plain = Pattern.compile(regex);
            } catch (PatternSyntaxException invalid) {
                continue;
            }
            FilePattern pattern = FilePattern.of(regex);
            for (String path : List.of("", "a", "A", "aa", "ab", "(", "?", "=", "a(", "]")) {
                assertThat(pattern.test(path) == FilePattern.Match.YES)
                        .as("%s on '%s'", regex, path)
                        .isEqualTo(plain.matcher(path).matches());
            }
        }
    }

    @Test
    void aPatternMayHaveBlanksAndComments() {
        for (String regex : List.of(
                "(?x) .* \\  [ a-c ]+ # a name (\n \\.csv", "(?ix).*\\ ABC \\Q.csv\\E", "day(?x: \\  abc ).csv")) {
            assertThat(FilePattern.of(regex).test("day abc.csv")).as(regex).isEqualTo(FilePattern.Match.YES);
            assertThat(FilePattern.of(regex).test("dayabc.csv")).as(regex).isEqualTo(FilePattern.Match.NO);
        }
    }

    @Test
    void aPatternThatWouldRunForYearsIsGivenUpWhetherOrNotItReadsTheText() {
        for (String regex : List.of(
                "(.*a){30}b",
                "(?x)" + "( | ) ".repeat(60) + "(?!)",
                "(|)".repeat(60) + "(?!)",
                "^?".repeat(60) + "(?!)",
                "((){999999999}){999999999}",
                "a*+" + "{0,1}".repeat(60) + "(?!)")) {
            assertThat(FilePattern.of(regex).test("a".repeat(60))).as(regex).isEqualTo(FilePattern.Match.TOO_COSTLY);
        }
    }
}
