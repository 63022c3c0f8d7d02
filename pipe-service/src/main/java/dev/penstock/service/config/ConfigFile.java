package dev.penstock.service.config;

import static java.util.Objects.requireNonNull;

import dev.penstock.copy.binding.Suggestions;
import dev.penstock.copy.plan.FilePattern;
import dev.penstock.copy.plan.ReadSettings;
import dev.penstock.service.engine.EngineSettings;
import dev.penstock.service.engine.IntakeLimits;
import dev.penstock.service.engine.Quantities;
import dev.penstock.service.engine.Retention;
import dev.penstock.service.stages.LocalFolders;
import dev.penstock.service.statements.objects.PipeSettings;
import dev.penstock.sql.parser.SqlParser;
import dev.penstock.store.definitions.Pipe;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A config file, or the defaults where there is none. Each part is read when it is asked for, so a client that only
 * wants the daemon's address need not have the daemon's secrets in its environment.
 */
public final class ConfigFile {
    private static final long LEAST_MEMORY_BYTES = 512L << 20;
    private static final int MOST_NESTING = 10_000;

    private final Path file;
    private final Path folder;
    private final Section root;

    private ConfigFile(Path file, Section root) {
        this.file = file;
        this.folder = requireNonNull(file.toAbsolutePath().normalize().getParent());
        this.root = root.allowing(
                "server",
                "data-dir",
                "memory",
                "local-roots",
                "time-zone",
                "query-timeout",
                "max-record-size",
                "max-nesting",
                "file-defaults",
                "keep-rejects",
                "keep-unreadable-messages",
                "min-free-disk",
                "max-queued-files",
                "listeners",
                "setup",
                "setup-files",
                "pipes");
    }

    public static ConfigFile open(@Nullable Path file, Map<String, String> environment) {
        Path standIn = Path.of("defaults");
        return file == null
                ? new ConfigFile(standIn, Section.empty(standIn))
                : new ConfigFile(file, Section.read(file, environment));
    }

    public ServerAddress server() {
        Section server = root.section("server").allowing("host", "port");
        return new ServerAddress(
                server.parsed("host", ConfigFile::host).orElse("127.0.0.1"),
                server.parsed("port", ConfigFile::port).orElse(8470));
    }

    public Path dataFolder() {
        return resolve(root.text("data-dir").orElse("penstock-data"));
    }

    public long memoryBytes() {
        return root.parsed(
                        "memory",
                        text -> sizeWithin(text, LEAST_MEMORY_BYTES, Long.MAX_VALUE, "It must be at least 512m."))
                .orElse(EngineSettings.DEFAULT_MEMORY_BYTES);
    }

    public Config read() {
        Section listeners = root.section("listeners");
        Section pipes = root.section("pipes");
        List<SourceText> setup = new ArrayList<>();
        root.texts("setup-files").forEach(name -> setup.add(root.include(resolve(name))));
        root.sql("setup").ifPresent(setup::add);
        return new Config(
                server(),
                engine(),
                listeners.keys().stream()
                        .map(name -> ListenerReader.read(name, listeners.section(name)))
                        .toList(),
                setup,
                pipes.keys().stream()
                        .map(name -> pipe(name, pipes.section(name)))
                        .toList());
    }

    private EngineSettings engine() {
        // A record is held several times over while it is converted and compressed.
        long largestRecord = Math.min(memoryBytes() / 16, 512 << 20);
        long maxRecordBytes = root.parsed(
                        "max-record-size",
                        text -> sizeWithin(
                                text,
                                1 << 10,
                                largestRecord,
                                "It goes from 1k to a sixteenth of memory, and to 512m at most."))
                .orElse(Math.min(largestRecord, ReadSettings.DEFAULT.maxRecordBytes()));
        ZoneId zone = root.parsed("time-zone", ConfigFile::zone).orElse(ReadSettings.DEFAULT.timeZone());
        return new EngineSettings(
                dataFolder(),
                memoryBytes(),
                new LocalFolders(
                        folder,
                        root.texts("local-roots").stream().map(this::resolve).toList()),
                new ReadSettings(
                        zone,
                        (int) maxRecordBytes,
                        root.parsed("max-nesting", ConfigFile::nesting).orElse(ReadSettings.DEFAULT.maxNesting()),
                        root.parsed("file-defaults", ConfigFile::isSnowflake).orElse(false)),
                root.parsed("query-timeout", Quantities::duration).orElse(EngineSettings.DEFAULT_QUERY_TIMEOUT),
                new Retention(
                        root.parsed("keep-rejects", ConfigFile::retention).orElse(Retention.DEFAULT.rejectedRows()),
                        root.parsed("keep-unreadable-messages", ConfigFile::retention)
                                .orElse(Retention.DEFAULT.unreadableMessages())),
                new IntakeLimits(
                        root.parsed("min-free-disk", Quantities::size)
                                .orElse(IntakeLimits.DEFAULT.leastFreeDiskBytes()),
                        root.parsed("max-queued-files", ConfigFile::fileCount)
                                .orElse(IntakeLimits.DEFAULT.mostQueuedFiles())));
    }

    private PipeConfig pipe(String name, Section pipe) {
        pipe.allowing(
                "copy", "pattern", "backfill", "on-file-change", "sweep-every", "start-paused", "error-integration");
        PipeSettings settings = new PipeSettings(
                pipe.parsed("pattern", regex -> FilePattern.of(regex).toString())
                        .orElse(null),
                true,
                pipe.flag("backfill").orElse(false),
                pipe.parsed("on-file-change", ConfigFile::onFileChange).orElse(Pipe.OnFileChange.HOLD),
                pipe.parsed("sweep-every", Quantities::durationOrOff).orElse(PipeSettings.DEFAULT_SWEEP),
                "",
                pipe.flag("start-paused").orElse(false),
                pipe.sql("error-integration")
                        .map(stated -> stated.reading(() -> SqlParser.parseName(stated.text())))
                        .orElse(null));
        return new PipeConfig(
                new SourceText(name, file, pipe.line(), false),
                pipe.sql("copy").orElseThrow(() -> pipe.missing("copy")),
                settings);
    }

    private Path resolve(String path) {
        return folder.resolve(path).normalize();
    }

    private static Pipe.OnFileChange onFileChange(String text) {
        return Stream.of(Pipe.OnFileChange.values())
                .filter(choice -> choice.name().equalsIgnoreCase(text))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("It takes hold, append or replace."));
    }

    private static Duration retention(String text) {
        return text.equalsIgnoreCase("forever") ? Duration.ZERO : Quantities.duration(text);
    }

    private static long fileCount(String text) {
        if (!text.matches("[1-9][0-9]{0,11}")) {
            throw new IllegalArgumentException("It takes a whole number from 1.");
        }
        return Long.parseLong(text);
    }

    private static boolean isSnowflake(String defaults) {
        if (!defaults.matches("(?i)penstock|snowflake")) {
            throw new IllegalArgumentException("It takes penstock or snowflake.");
        }
        return defaults.equalsIgnoreCase("snowflake");
    }

    private static int nesting(String text) {
        if (!text.matches("[1-9][0-9]{0,4}") || Integer.parseInt(text) > MOST_NESTING) {
            throw new IllegalArgumentException("It takes a number from 1 to " + MOST_NESTING + ".");
        }
        return Integer.parseInt(text);
    }

    private static String host(String text) {
        if (!text.matches("[A-Za-z0-9.-]+|[0-9A-Fa-f]*:[0-9A-Fa-f]*:[0-9A-Fa-f:.]*")) {
            throw new IllegalArgumentException("It takes a host name or an address, with no port.");
        }
        return text;
    }

    private static int port(String text) {
        if (!text.matches("[0-9]{1,5}") || Integer.parseInt(text) > 65_535) {
            throw new IllegalArgumentException("It takes a number from 0 to 65535.");
        }
        return Integer.parseInt(text);
    }

    private static long sizeWithin(String text, long least, long most, String otherwise) {
        long bytes = Quantities.size(text);
        if (bytes < least || bytes > most) {
            throw new IllegalArgumentException(otherwise);
        }
        return bytes;
    }

    private static ZoneId zone(String text) {
        try {
            return ZoneId.of(text);
        } catch (DateTimeException e) {
            throw new IllegalArgumentException(
                    "It takes a name such as UTC or Europe/Paris."
                            + Suggestions.didYouMean(text, ZoneId.getAvailableZoneIds()),
                    e);
        }
    }
}
