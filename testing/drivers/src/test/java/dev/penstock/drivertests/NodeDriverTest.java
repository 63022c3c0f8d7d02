package dev.penstock.drivertests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.penstock.testservers.Programs;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class NodeDriverTest extends DriverTest {
    private static final String HOW = "export NODE_PATH=$(.ci/install-node-driver)";

    @Test
    void itLoadsReadsBindsStreamsAndCancels() throws Exception {
        Path node = Programs.find("node", "Install Node.js, and then: " + HOW);
        assumeTrue(
                Files.exists(Path.of(System.getenv().getOrDefault("NODE_PATH", ""), "snowflake-sdk"))
                        || "required".equals(System.getProperty("test.programs")),
                "Snowflake's Node driver is not installed: " + HOW);

        Process check = new ProcessBuilder(
                        node.toString(),
                        "src/test/node/check.js",
                        server.url.toString(),
                        "ann",
                        Server.ANNS_PASSWORD,
                        database,
                        folder.toString())
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve("output").toFile())
                .start();
        try {
            assertThat(check.waitFor())
                    .as(Files.readString(folder.resolve("output")))
                    .isZero();
            assertThat(folder.resolve("output")).content().contains("ok cancels");
        } finally {
            check.destroyForcibly();
        }
    }
}
