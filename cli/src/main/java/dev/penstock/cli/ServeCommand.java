package dev.penstock.cli;

import ch.qos.logback.classic.Level;
import dev.penstock.service.config.Config;
import dev.penstock.service.config.ConfigFile;
import dev.penstock.service.daemon.Daemon;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The {@code penstock serve} command, which runs the daemon. */
@Command(name = "serve", description = "Runs the daemon until it gets SIGTERM or Ctrl-C.")
final class ServeCommand implements Callable<Integer> {
    private static final int MAX_STOP_SECONDS = 20;

    private final Terminal terminal;

    @Option(
            names = "--config",
            paramLabel = "FILE",
            description = "The YAML config. Without it, data goes to ./penstock-data.")
    @Nullable
    Path config;

    ServeCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        Logging.start(Level.INFO);
        Logger log = LoggerFactory.getLogger(ServeCommand.class);
        Config read = ConfigFile.open(config, terminal.environment()).read();
        Logging.start(Level.INFO, read.logFormat());
        try (Daemon daemon = new Daemon(read, terminal.environment())) {
            StopSignals stop = new StopSignals();
            daemon.describe()
                    .forEach(
                            read.logFormat() == Config.LogFormat.JSON
                                    ? line -> log.info("{}", line)
                                    : terminal.out()::println);
            terminal.out().flush();
            stop.await();
            log.info("Stopping.");
            haltIfStopHangs(log);
        }
        log.info("Stopped.");
        return 0;
    }

    /** Halts the process if shutdown hangs, as it can on a dead mount or catalog. Like a crash, that loses no data. */
    private static void haltIfStopHangs(Logger log) {
        CompletableFuture.delayedExecutor(MAX_STOP_SECONDS, TimeUnit.SECONDS, Runnable::run)
                .execute(() -> {
                    log.warn("Stopped without waiting for work that has not ended in {} seconds.", MAX_STOP_SECONDS);
                    Runtime.getRuntime().halt(0);
                });
    }
}
