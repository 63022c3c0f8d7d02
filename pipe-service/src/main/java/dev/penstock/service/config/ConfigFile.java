package dev.penstock.service.config;

import dev.penstock.copy.plan.FilePattern;
import dev.penstock.copy.plan.ReadSettings;
import dev.penstock.service.runtime.EngineSettings;
import dev.penstock.service.runtime.IntakeLimits;
import dev.penstock.service.runtime.Quantities;
import dev.penstock.service.runtime.Retention;
import dev.penstock.service.runtime.stages.LocalFolders;
import dev.penstock.service.statements.objects.PipeSettings;
import dev.penstock.store.definitions.Pipe;
import dev.penstock.store.location.StoreSettings;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A config file, or the defaults where there is none. Each part is read when it is asked for, so a client that only
 * wants the daemon's address needs neither the daemon's secrets in its environment nor the rest to be right.
 */
public final class ConfigFile {
    private static final long LEAST_MEMORY_BYTES = 512L << 20;
    private static final long MAX_RECORD_BYTES = 512L << 20;
    private static final List<String> RELOADED_KEYS = List.of("users", "listeners", "setup", "setup-files", "pipes");

    private final SourceFile source;
    private final boolean defaults;
    private final Path folder;
    private final Mistakes mistakes = new Mistakes();
    private final Section root;
    private @Nullable List<SourceFile> setupFiles;

    private ConfigFile(SourceFile source, boolean defaults, Map<String, String> environment) {
        this.source = source;
        this.defaults = defaults;
        this.folder = source.path().toAbsolutePath().resolve("..").normalize();
        this.root = Section.read(source, environment, mistakes)
                .allowing(Stream.concat(Stream.of(StartKey.values()).map(StartKey::toString), RELOADED_KEYS.stream())
                        .toArray(String[]::new));
    }

    public static ConfigFile open(@Nullable Path file, Map<String, String> environment) {
        return new ConfigFile(
                file == null ? new SourceFile(Path.of("defaults"), "", null) : SourceFile.read(file),
                file == null,
                environment);
    }

    public ServerAddress server() {
        return ifSound("server", readServer());
    }

    public Path dataFolder() {
        return ifSound("data-dir", readDataFolder());
    }

    public StoreSettings store() {
        StoreSettings store = readStore();
        return ifSound("data-dir", ifSound("catalog", ifSound("warehouse", store)));
    }

    public long memoryBytes() {
        return ifSound("memory", readMemory());
    }

    /** The files from which {@link #read} takes the config, whatever mistakes they have. */
    public List<SourceFile> sources() {
        return defaults
                ? List.of()
                : Stream.concat(Stream.of(source), setupFiles().stream()).toList();
    }

    /** The whole config. If it has a mistake, the {@link ConfigException} tells of those in its statements too. */
    public Config read() {
        Section listeners = root.section("listeners");
        Section pipes = root.section("pipes");
        List<SourceText> setup = new ArrayList<>();
        setupFiles().forEach(file -> root.include("setup-files", file).ifPresent(setup::add));
        root.sql("setup").ifPresent(setup::add);
        Config config = new Config(
                readServer(),
                readLogFormat(),
                root.parsed("session-timeout", Quantities::duration).orElse(Duration.ofHours(4)),
                UserReader.read(root.section("users")),
                engine(),
                listeners.keys().stream()
                        .flatMap(name -> ListenerReader.read(name, listeners.section(name)).stream())
                        .toList(),
                setup,
                pipes.keys().stream()
                        .flatMap(name -> pipe(name, pipes.section(name)).stream())
                        .toList(),
                sources());
        if (!mistakes.isEmpty()) {
            Casualties casualties = new Casualties();
            if (!root.isSound("setup", "setup-files")) {
                casualties.addUnknown();
            }
            ConfigApplier.findMore(
                    config,
                    root.isSound("data-dir", "catalog", "warehouse")
                            && config.engine().store().catalog() == null,
                    mistakes,
                    casualties);
        }
        mistakes.throwIfAny();
        return config;
    }

    private <T> T ifSound(String key, T value) {
        if (!root.isSound(key)) {
            mistakes.throwIfAny();
        }
        return value;
    }

    private List<SourceFile> setupFiles() {
        if (setupFiles == null) {
            setupFiles = root.list("setup-files", name -> SourceFile.read(resolve(name)));
        }
        return setupFiles;
    }

    private ServerAddress readServer() {
        Section server = root.section("server").allowing("host", "port", "tls");
        Section tls = server.section("tls").allowing("certificate", "key");
        if (server.keys().contains("tls")) {
            tls.requiring("certificate", "key");
        }
        Optional<Path> certificate = tls.parsed("certificate", this::resolve);
        Optional<Path> key = tls.parsed("key", this::resolve);
        return new ServerAddress(
                server.parsed("host", Scalars::host).orElse("127.0.0.1"),
                server.parsed("port", Scalars::port).orElse(8470),
                certificate.isPresent() && key.isPresent()
                        ? new ServerAddress.Tls(certificate.get(), key.get())
                        : null);
    }

    private Path readDataFolder() {
        return root.parsed("data-dir", this::resolve).orElse(resolve("penstock-data"));
    }

    private StoreSettings readStore() {
        return new StoreReader(root, this::resolve).read(readDataFolder());
    }

    private Config.LogFormat readLogFormat() {
        return root.parsed("log-format", text -> Scalars.choice(text, Config.LogFormat.class, "text or json"))
                .orElse(Config.LogFormat.TEXT);
    }

    private long readMemory() {
        return root.parsed(
                        "memory",
                        text -> Scalars.sizeWithin(
                                text, LEAST_MEMORY_BYTES, Long.MAX_VALUE, "It must be at least 512m."))
                .orElse(EngineSettings.DEFAULT_MEMORY_BYTES);
    }

    private EngineSettings engine() {
        long memory = readMemory();
        List<Path> roots = root.list("local-roots", this::resolve);
        return new EngineSettings(
                readStore(),
                memory,
                // A mistake in the roots is not one in every folder stage too.
                root.isSound("local-roots") ? new LocalFolders(folder, roots) : LocalFolders.anywhere(folder),
                reading(memory),
                root.parsed("query-timeout", Quantities::duration).orElse(EngineSettings.DEFAULT_QUERY_TIMEOUT),
                new Retention(
                        root.parsed("keep-rejects", Scalars::retention).orElse(Retention.DEFAULT.rejectedRows()),
                        root.parsed("keep-unreadable-messages", Scalars::retention)
                                .orElse(Retention.DEFAULT.unreadableMessages())),
                new IntakeLimits(
                        root.parsed("min-free-disk", Quantities::size)
                                .orElse(IntakeLimits.DEFAULT.leastFreeDiskBytes()),
                        root.parsed("max-queued-files", Scalars::fileCount)
                                .orElse(IntakeLimits.DEFAULT.maxQueuedFiles())));
    }

    private ReadSettings reading(long memory) {
        // A record is held several times over while it is converted and compressed.
        long largestRecord = root.isSound("memory") ? Math.min(memory / 16, MAX_RECORD_BYTES) : MAX_RECORD_BYTES;
        long maxRecordBytes = root.parsed(
                        "max-record-size",
                        text -> Scalars.sizeWithin(
                                text,
                                1 << 10,
                                largestRecord,
                                "It goes from 1k to a sixteenth of memory, and to 512m at most."))
                .orElse(Math.min(largestRecord, ReadSettings.DEFAULT.maxRecordBytes()));
        return new ReadSettings(
                root.parsed("time-zone", Scalars::zone).orElse(ReadSettings.DEFAULT.timeZone()),
                (int) maxRecordBytes,
                root.parsed("max-nesting", Scalars::nesting).orElse(ReadSettings.DEFAULT.maxNesting()),
                root.parsed("file-defaults", Scalars::isSnowflake).orElse(false));
    }

    private Optional<PipeConfig> pipe(String name, Section pipe) {
        pipe.allowing(
                        "copy",
                        "pattern",
                        "backfill",
                        "on-file-change",
                        "sweep-every",
                        "start-paused",
                        "error-integration")
                .requiring("copy");
        PipeSettings settings = new PipeSettings(
                pipe.parsed("pattern", regex -> FilePattern.of(regex).toString())
                        .orElse(null),
                true,
                pipe.flag("backfill").orElse(false),
                pipe.parsed(
                                "on-file-change",
                                text -> Scalars.choice(text, Pipe.OnFileChange.class, "hold, append or replace"))
                        .orElse(Pipe.OnFileChange.HOLD),
                pipe.parsed("sweep-every", Quantities::durationOrOff).orElse(PipeSettings.DEFAULT_SWEEP),
                "",
                pipe.flag("start-paused").orElse(false),
                pipe.parsed("error-integration", Scalars::name).orElse(null));
        return pipe.sql("copy")
                .map(copy -> new PipeConfig(new SourceText(name, source.path(), pipe.line(), false), copy, settings));
    }

    private Path resolve(String path) {
        return folder.resolve(path).normalize();
    }
}
