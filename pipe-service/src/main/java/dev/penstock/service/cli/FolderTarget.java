package dev.penstock.service.cli;

import dev.penstock.service.config.ConfigFile;
import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that name a data folder. */
final class FolderTarget {
    @Option(names = "--config", paramLabel = "FILE", description = "The config whose data folder is meant.")
    @Nullable
    Path config;

    @Option(names = "--data-dir", paramLabel = "DIR", description = "The data folder. By default, ./penstock-data.")
    @Nullable
    Path dataFolder;

    Path find(Map<String, String> environment) {
        return dataFolder != null
                ? dataFolder
                : ConfigFile.open(config, environment).dataFolder();
    }
}
