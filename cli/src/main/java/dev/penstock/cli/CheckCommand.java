package dev.penstock.cli;

import ch.qos.logback.classic.Level;
import dev.penstock.service.config.Config;
import dev.penstock.service.config.ConfigApplier;
import dev.penstock.service.config.ConfigEffect;
import dev.penstock.service.config.ConfigFile;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The {@code penstock check} command, which validates a config and previews its changes. */
@Command(name = "check", description = "Reports every mistake in a config, or what applying it would change.")
final class CheckCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Option(names = "--config", paramLabel = "FILE", required = true, description = "The YAML config.")
    @Nullable
    Path config;

    @Option(names = "--offline", description = "Compares with an empty catalog, and so contacts nothing.")
    boolean offline;

    CheckCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() {
        Logging.start(Level.WARN);
        Config read = ConfigFile.open(config, terminal.environment()).read();
        ConfigEffect effect = offline ? ConfigApplier.dryRunOnEmptyStore(read) : ConfigApplier.dryRun(read);
        effect.planned().forEach(terminal::print);
        effect.notices().forEach(notice -> terminal.printMessage("Notice: " + notice));
        terminal.print(config + " has no mistakes"
                + (effect.changes().isEmpty() ? ", and would change nothing in the catalog." : "."));
        return 0;
    }
}
