package dev.penstock.sql.parser;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Holds each statement of trees.txt to the tree that is written under it. */
class WorksheetParsingTest {
    static Stream<Arguments> cases() throws IOException {
        try (InputStream script = WorksheetParsingTest.class.getResourceAsStream("trees.txt")) {
            List<String> lines = new String(script.readAllBytes(), StandardCharsets.UTF_8)
                    .lines()
                    .filter(line -> !line.isBlank() && !line.startsWith("#"))
                    .toList();
            return IntStream.range(0, lines.size() / 2)
                    .mapToObj(index -> Arguments.of(
                            lines.get(2 * index), lines.get(2 * index + 1).strip()));
        }
    }

    @ParameterizedTest
    @MethodSource("cases")
    void aStatementHoldsItsStatedParts(String statement, String parts) {
        String tree = SqlParser.parse(statement).toString().replaceAll(", position=line \\d+, column \\d+", "");
        assertThat(tree).containsSubsequence(parts.split(" \\.\\.\\. ", -1));
    }

    @Test
    void aBarePercentageIsText() {
        assertThat(SqlParser.parseOptions("on_error = skip_file_5% force = true"))
                .isEqualTo(SqlParser.parseOptions("on_error = 'SKIP_FILE_5%' force = true"));
    }

    @Test
    void aBareLocationHoldsNoComment() {
        assertThat(SqlParser.split("put file:///tmp/*.csv @s; ls s3://b/a--b/*; // c */"))
                .extracting(StatementSource::text)
                .containsExactly("put file:///tmp/*.csv @s", "ls s3://b/a--b/*");
    }
}
