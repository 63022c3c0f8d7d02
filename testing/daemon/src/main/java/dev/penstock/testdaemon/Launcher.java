package dev.penstock.testdaemon;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Consumer;

/** Runs {@code bin/penstock} on one config file, with no way to the machine's AWS account. */
public final class Launcher {
    private final Path script;
    private final Path config;
    private final String javaOptions;
    private final String token = UUID.randomUUID().toString();

    /** The Java options come after the script's own. */
    public Launcher(Path script, Path config, String javaOptions) {
        this.script = script;
        this.config = config;
        this.javaOptions = javaOptions;
    }

    /** How a command ended, and all that it printed. */
    public record Outcome(int status, String output) {}

    /** Starts the daemon and returns at once. Another thread hands each line of its output to the log. */
    public DaemonProcess serve(Consumer<String> log) throws IOException {
        return new DaemonProcess(start("serve"), token, log);
    }

    /** Runs a command such as {@code verify} to its end. */
    public Outcome run(String command, String... arguments) throws IOException, InterruptedException {
        Process process = start(command, arguments);
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        return new Outcome(process.waitFor(), output.strip());
    }

    /** Sends SIGKILL to a process and to those that it has started, and waits for its end. */
    static void kill(Process process) {
        List<ProcessHandle> descendants = process.descendants().toList();
        process.toHandle().destroyForcibly();
        descendants.forEach(ProcessHandle::destroyForcibly);
        process.onExit().join();
    }

    private Process start(String command, String... arguments) throws IOException {
        var builder =
                new ProcessBuilder(script.toString(), command, "--config", config.toString()).redirectErrorStream(true);
        builder.command().addAll(List.of(arguments));
        Map<String, String> environment = builder.environment();
        environment.keySet().removeIf(name -> name.startsWith("AWS_"));
        environment.put("AWS_EC2_METADATA_DISABLED", "true");
        environment.put("AWS_ACCESS_KEY_ID", "test-key");
        environment.put("AWS_SECRET_ACCESS_KEY", "test-secret");
        environment.put("PENSTOCK_TOKEN", token);
        environment.put("TMPDIR", String.valueOf(config.toAbsolutePath().getParent()));
        environment.merge("JAVA_OPTS", javaOptions, (inherited, own) -> own + " " + inherited);
        Process process = builder.start();
        try {
            Runtime.getRuntime().addShutdownHook(new Thread(() -> kill(process)));
        } catch (IllegalStateException alreadyExiting) {
            kill(process);
            throw alreadyExiting;
        }
        return process;
    }
}
