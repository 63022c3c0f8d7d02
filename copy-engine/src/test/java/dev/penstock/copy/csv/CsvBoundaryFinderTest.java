package dev.penstock.copy.csv;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class CsvBoundaryFinderTest {
    private static final int NONE = CsvDialect.NONE;

    static List<CsvDialect> dialects() {
        byte[] comma = {','};
        return List.of(
                new CsvDialect(comma, null, '"', NONE, NONE),
                new CsvDialect(comma, null, '"', '\\', NONE),
                new CsvDialect(comma, null, '"', NONE, '\\'),
                new CsvDialect(comma, null, '"', '\\', '\\'),
                new CsvDialect(comma, null, '"', ',', ';'),
                new CsvDialect(new byte[] {' '}, null, '"', NONE, NONE),
                new CsvDialect(new byte[] {',', ','}, new byte[] {'\n', '\n'}, '"', ';', '\\'),
                new CsvDialect(new byte[] {',', ';'}, new byte[] {';', '\n'}, '"', NONE, '\\'),
                new CsvDialect(new byte[0], null, NONE, NONE, '\\'));
    }

    /** The look back lands in the noise. No quote follows that, so a wrong guess about quotes is never made good. */
    @ParameterizedTest
    @MethodSource("dialects")
    void lookingBackFindsTheCutThatScanningFromTheTopFinds(CsvDialect dialect) {
        Random random = new Random(Long.getLong("seed", 1));
        String alphabet = "\"\"\"\"aaa,,;\\\\ \n\n\r";
        String tail = ("a".repeat(500) + "\n\n;\n").repeat(9);
        for (int round = 0; round < 15_000; round++) {
            StringBuilder noise = new StringBuilder();
            random.ints(random.nextInt(30), 0, alphabet.length())
                    .forEach(index -> noise.append(alphabet.charAt(index)));
            byte[] bytes = (noise + tail).getBytes(UTF_8);
            int end = 4096 + random.nextInt(40);
            int expected = 0;
            RecordScanner scanner = new RecordScanner(dialect, bytes, 0, end);
            while (scanner.next() && scanner.position < end) {
                expected = scanner.position;
            }
            assertThat(new CsvBoundaryFinder(dialect).find(bytes, 0, end))
                    .as("%s up to %d", noise, end)
                    .isEqualTo(expected);
        }
    }
}
