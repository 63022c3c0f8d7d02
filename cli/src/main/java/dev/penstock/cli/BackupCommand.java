package dev.penstock.cli;

import static java.util.Objects.requireNonNull;

import ch.qos.logback.classic.Level;
import dev.penstock.service.runtime.HumanText;
import dev.penstock.store.backup.Backup;
import dev.penstock.store.location.StoreSettings;
import dev.penstock.store.tables.ReadOnlyStore;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The {@code penstock backup} command. */
@Command(name = "backup", description = "Copies a store as it is at one moment, while its daemons run on.")
final class BackupCommand implements Callable<Integer> {
    private final Terminal terminal;

    @ArgGroup
    StoreOptions source = new StoreOptions();

    @Option(names = "--to", paramLabel = "DIR", required = true, description = "A new or empty folder for the backup.")
    @Nullable
    Path target;

    BackupCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() {
        Logging.start(Level.WARN);
        StoreSettings settings = source.find(terminal.environment());
        try (ReadOnlyStore store = ReadOnlyStore.open(settings)) {
            Backup.Summary summary = Backup.take(store, settings, requireNonNull(target));
            terminal.print("The backup in " + target + " is whole: " + HumanText.count(summary.segments(), "segment")
                    + ", " + HumanText.describeBytes(summary.bytes()) + " in all.");
            return 0;
        }
    }
}
