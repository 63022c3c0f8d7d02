package dev.penstock.release;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Uses the archive as someone does who has Java and nothing else. */
class ArchiveTest {
    private static final String VERSION = System.getProperty("release.version");
    private static final Path THIS_JAVA = Path.of(System.getProperty("java.home"));
    private static final Duration PATIENCE = Duration.ofMinutes(1);

    @TempDir
    static Path folder;

    private static Path release;

    @BeforeAll
    static void unpack() throws Exception {
        Path archive = Path.of("target", "penstock-" + VERSION + ".tar.gz").toAbsolutePath();
        Path parent = Files.createDirectory(folder.resolve("with a blank"));
        assertThat(outputOf(new ProcessBuilder("tar", "-xzf", archive.toString(), "-C", parent.toString()), 0))
                .isEmpty();
        release = parent.resolve("penstock-" + VERSION);
    }

    @Test
    void theQuickstartRunsWithoutWarningsOnTheJavaThatBuiltIt() throws Exception {
        runQuickstart(THIS_JAVA);
    }

    @Test
    void theQuickstartRunsWithoutWarningsOnJava25() throws Exception {
        Optional<Path> java25;
        try (Stream<Path> neighbours = Files.list(THIS_JAVA.getParent())) {
            java25 = neighbours.filter(ArchiveTest::isJava25).findFirst();
        }
        String missing = "There is no Java 25 in " + THIS_JAVA.getParent();
        assumeTrue(java25.isPresent() || "required".equals(System.getProperty("test.programs")), missing);
        runQuickstart(java25.orElseThrow(() -> new AssertionError(missing)));
    }

    @Test
    void theLauncherFindsItsJarThroughALink() throws Exception {
        Path link = Files.createSymbolicLink(folder.resolve("penstock"), release.resolve("bin/penstock"));
        assertThat(outputOf(penstock(THIS_JAVA).command(link.toString(), "--version"), 0))
                .isEqualTo("Penstock " + VERSION + "\n");
    }

    @Test
    void anOldJavaIsRefusedByItsVersion(@TempDir Path oldJava) throws Exception {
        Files.createFile(
                Files.createDirectory(oldJava.resolve("bin")).resolve("java"),
                PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
        Files.writeString(oldJava.resolve("release"), "IMPLEMENTOR=\"Someone\"\nJAVA_VERSION=\"1.8.0_452\"\n");
        assertThat(outputOf(penstock(oldJava, "--version"), 1)).contains("needs Java 17 or newer", "is 1.8.0_452");
    }

    @Test
    void aKafkaLoginFindsItsClassInThePluginsFolder(@TempDir Path site) throws Exception {
        Path config = Files.writeString(site.resolve("penstock.yml"), """
                listeners:
                  msk:
                    type: kafka
                    bootstrap-servers: 127.0.0.1:9098
                    topics: [events]
                    properties: {sasl.client.callback.handler.class: %s}
                """.formatted(Test.class.getName()));
        ProcessBuilder check = penstock(THIS_JAVA, "check", "--offline", "--config", config.toString());
        assertThat(outputOf(check, 1)).contains("Put its jar in Penstock's plugins folder");

        // Any jar that the archive lacks will do, since the check only loads the class.
        Files.copy(
                Path.of(Test.class
                        .getProtectionDomain()
                        .getCodeSource()
                        .getLocation()
                        .toURI()),
                site.resolve("login.jar"));
        check.environment().put("PENSTOCK_PLUGINS", site.toString());
        outputOf(check, 0);
    }

    @Test
    void itHoldsWhatADeploymentNeeds() {
        assertThat(Stream.of(
                        "LICENSE",
                        "docs/how-to/deploy.md",
                        "dashboards/penstock.json",
                        "deploy/docker/Dockerfile",
                        "deploy/systemd/penstock.service"))
                .allSatisfy(name -> assertThat(release.resolve(name)).isNotEmptyFile());
    }

    private static void runQuickstart(Path java) throws Exception {
        Path quickstart = Files.createTempDirectory(release.resolve("examples"), "quickstart");
        outputOf(new ProcessBuilder("cp", "-R", release + "/examples/quickstart/.", quickstart.toString()), 0);
        String config = Files.writeString(
                        quickstart.resolve("penstock.yml"), "server: {port: 0}\n", StandardOpenOption.APPEND)
                .toString();
        Path log = quickstart.resolve("log");
        Process daemon = penstock(java, "serve", "--config", config)
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        try {
            awaitInLog(log, "2 files LOADED; 7 rows");
            Files.copy(quickstart.resolve("wednesday.csv"), quickstart.resolve("landing/wednesday.csv"));
            awaitInLog(log, "1 file LOADED; 2 rows");
            String count = "SELECT COUNT(*) AS trips FROM trips";
            assertThat(outputOf(penstock(java, "sql", "--config", config, "--format", "csv", "-q", count), 0))
                    .isEqualToNormalizingNewlines("TRIPS\n9\n");

            daemon.destroy();
            assertThat(daemon.onExit()).succeedsWithin(PATIENCE);
            assertThat(daemon.exitValue()).isZero();
            assertThat(Files.readAllLines(log))
                    .allSatisfy(line -> assertThat(line).matches("(\\S+ INFO |Pipe |Penstock is listening ).*"));
        } finally {
            daemon.destroyForcibly().onExit().join();
        }
    }

    private static void awaitInLog(Path log, String text) {
        await().atMost(PATIENCE).untilAsserted(() -> assertThat(log).content().contains(text));
    }

    private static boolean isJava25(Path home) {
        try {
            return Files.readString(home.resolve("release")).contains("JAVA_VERSION=\"25");
        } catch (IOException notAJava) {
            return false;
        }
    }

    private static ProcessBuilder penstock(Path java, String... arguments) {
        ProcessBuilder builder =
                new ProcessBuilder(release.resolve("bin/penstock").toString());
        builder.command().addAll(List.of(arguments));
        Map<String, String> environment = builder.environment();
        environment.keySet().retainAll(Set.of("PATH"));
        environment.put("JAVA_HOME", java.toString());
        environment.put("TMPDIR", folder.toString());
        environment.put("AWS_EC2_METADATA_DISABLED", "true");
        return builder.directory(folder.toFile());
    }

    /** Standard output and error together, of a command that must end with this status. */
    private static String outputOf(ProcessBuilder command, int status) throws IOException, InterruptedException {
        Process process = command.redirectErrorStream(true).start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertThat(process.waitFor()).as(output).isEqualTo(status);
        return output;
    }
}
