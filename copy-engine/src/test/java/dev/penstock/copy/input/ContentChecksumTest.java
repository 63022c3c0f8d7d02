package dev.penstock.copy.input;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ContentChecksumTest {
    /** Histories keep these for good: if one changes, every loaded file looks new. */
    @ParameterizedTest
    @CsvSource({"0, 0", "9, e3069283cbf43926", "4194304, a917655b14c35d80", "4194309, dfe89ec0bc9b3fa2"})
    void valuesNeverChange(int length, String expected) throws IOException {
        byte[] content = new byte[length];
        for (int i = 0; i < length; i++) {
            content[i] = (byte) ('1' + i % 9);
        }
        ContentChecksum summed = new ContentChecksum(new ByteArrayInputStream(content));
        summed.skipNBytes(length / 3);
        assertThat(Long.toHexString(summed.finish())).isEqualTo(expected);
    }
}
