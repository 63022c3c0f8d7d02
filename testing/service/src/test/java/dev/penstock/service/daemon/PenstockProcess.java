package dev.penstock.service.daemon;

import static dev.penstock.service.fixture.Penstock.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.cli.Main;
import dev.penstock.service.fixture.Penstock;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** The command line as a process of its own. */
final class PenstockProcess implements AutoCloseable {
    private final Path output;
    private final Process process;

    PenstockProcess(Penstock site, String heap, String... arguments) throws IOException {
        Path temporary = Files.createDirectories(site.path("tmp"));
        output = Files.createTempFile(site.path(""), "output", "");
        Stream<String> java = Stream.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx" + heap,
                "-XX:TieredStopAtLevel=1",
                "-XX:+UnlockDiagnosticVMOptions",
                "-XX:-BytecodeVerificationRemote",
                "-XX:+UseSerialGC",
                "-Djava.io.tmpdir=" + temporary,
                "-cp",
                System.getProperty("java.class.path"),
                Main.class.getName());
        ProcessBuilder builder =
                new ProcessBuilder(Stream.concat(java, Stream.of(arguments)).toList());
        if (site.environment.containsKey("AWS_CONFIG_FILE")) {
            builder.environment().keySet().removeIf(name -> name.matches("(?i)AWS_.*|.*_PROXY"));
        }
        builder.environment().putAll(site.environment);
        process = builder.redirectErrorStream(true)
                .redirectOutput(output.toFile())
                .start();
    }

    static PenstockProcess serve(Penstock site) throws IOException {
        return new PenstockProcess(
                site, "512m", "serve", "--config", site.config().toString());
    }

    long pid() {
        return process.pid();
    }

    void awaitListening() {
        eventually(() -> assertThat(output()).contains("Penstock is listening on"));
    }

    /** Gives the exit status. */
    int awaitEnd() throws InterruptedException {
        assertThat(process.waitFor(2, TimeUnit.MINUTES)).isTrue();
        return process.exitValue();
    }

    /** Sends SIGTERM, and gives the exit status. */
    int terminate() throws InterruptedException {
        process.destroy();
        return awaitEnd();
    }

    String output() throws IOException {
        return new String(Files.readAllBytes(output), UTF_8);
    }

    /** Sends SIGKILL. */
    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}
