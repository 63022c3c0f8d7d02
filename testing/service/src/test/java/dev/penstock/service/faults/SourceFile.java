package dev.penstock.service.faults;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Random;

/** One version of a CSV file. Each of its rows says which version of which file it is from. */
record SourceFile(String name, int version, int rowCount) {
    List<String> rows() {
        Random random = new Random(version);
        byte[] noise = new byte[360];
        List<String> rows = new ArrayList<>();
        for (int row = 0; row < rowCount; row++) {
            random.nextBytes(noise);
            rows.add(
                    name + "," + version + "," + row + "," + Base64.getEncoder().encodeToString(noise));
        }
        return rows;
    }

    byte[] bytes() {
        return String.join("\n", rows()).getBytes(UTF_8);
    }

    SourceFile next() {
        return new SourceFile(name, version + 1, rowCount + 1);
    }
}
