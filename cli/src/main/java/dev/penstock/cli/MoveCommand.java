package dev.penstock.cli;

import ch.qos.logback.classic.Level;
import dev.penstock.service.config.ConfigFile;
import dev.penstock.service.runtime.HumanText;
import dev.penstock.store.backup.Move;
import dev.penstock.store.location.StoreSettings;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The {@code penstock move} command, which migrates a local store to an external catalog and warehouse. */
@Command(name = "move", description = "Moves the store in a config's data folder into its catalog and warehouse.")
final class MoveCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Option(names = "--config", paramLabel = "FILE", required = true, description = "The config, with its new keys.")
    @Nullable
    Path config;

    MoveCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() {
        Logging.start(Level.WARN);
        StoreSettings settings = ConfigFile.open(config, terminal.environment()).store();
        Move.Summary moved = Move.run(settings);
        terminal.print("Moved " + HumanText.count(moved.segments(), "segment") + " ("
                + HumanText.describeBytes(moved.bytes()) + "), "
                + HumanText.count(moved.stagedFiles(), "staged file") + " and "
                + HumanText.count(moved.loads(), "load")
                + ". Nothing was deleted from " + settings.dataFolder() + ".");
        return 0;
    }
}
