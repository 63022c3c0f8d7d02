package dev.penstock.cli;

import dev.penstock.service.config.ConfigFile;
import dev.penstock.store.location.StoreSettings;
import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The command-line options that select a store: {@code --config} or {@code --data-dir}. */
final class StoreOptions {
    @Option(names = "--config", paramLabel = "FILE", description = "The config whose store is meant.")
    @Nullable
    Path config;

    @Option(names = "--data-dir", paramLabel = "DIR", description = "The data folder. By default, ./penstock-data.")
    @Nullable
    Path dataFolder;

    StoreSettings find(Map<String, String> environment) {
        return dataFolder != null
                ? StoreSettings.in(dataFolder)
                : ConfigFile.open(config, environment).store();
    }
}
