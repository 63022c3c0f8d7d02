package dev.penstock.service.cli;

import ch.qos.logback.classic.Level;
import dev.penstock.service.config.ConfigFile;
import dev.penstock.service.daemon.Daemon;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "serve", description = "Runs the daemon until it gets SIGTERM or Ctrl-C.")
final class ServeCommand implements Callable<Integer> {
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
        Daemon daemon =
                new Daemon(ConfigFile.open(config, terminal.environment()).read(), terminal.environment());
        Runtime.getRuntime().addShutdownHook(new Thread(() -> stop(daemon), "shutdown"));
        daemon.describe().forEach(terminal.out()::println);
        terminal.out().flush();
        new CountDownLatch(1).await();
        return 0;
    }

    private static void stop(Daemon daemon) {
        Logger log = LoggerFactory.getLogger(ServeCommand.class);
        log.info("Stopping.");
        daemon.close();
        log.info("Stopped.");
    }
}
