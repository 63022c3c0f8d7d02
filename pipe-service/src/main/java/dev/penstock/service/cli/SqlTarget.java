package dev.penstock.service.cli;

import dev.penstock.service.config.ConfigFile;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say where statements run. */
final class SqlTarget {
    @Option(names = "--config", paramLabel = "FILE", description = "The config of a daemon on this machine.")
    @Nullable
    Path config;

    @Option(names = "--url", paramLabel = "URL", description = "A daemon's address. PENSTOCK_TOKEN holds its token.")
    @Nullable
    URI url;

    @Option(names = "--data-dir", paramLabel = "DIR", description = "A data folder to open, with no daemon.")
    @Nullable
    Path dataFolder;

    SqlConnection connect(Map<String, String> environment) throws IOException {
        return dataFolder != null
                ? new LocalConnection(dataFolder)
                : new DaemonConnection(DaemonClient.find(url, ConfigFile.open(config, environment), environment));
    }
}
