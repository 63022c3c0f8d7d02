package dev.penstock.service.engine;

import dev.penstock.copy.load.FileLoader;
import dev.penstock.copy.plan.CopyCompiler;
import dev.penstock.copy.workers.Workers;
import dev.penstock.query.engine.QueryEngine;
import dev.penstock.query.engine.QueryLimits;
import dev.penstock.service.secrets.PrivateFiles;
import dev.penstock.service.secrets.SecretBox;
import dev.penstock.service.stages.Stages;
import dev.penstock.store.definitions.Definitions;
import dev.penstock.store.leases.Leases;
import dev.penstock.store.tables.TableStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.apache.commons.io.file.PathUtils;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** An open data folder with all that loads into it and queries it: what pipes and statements share. */
public final class Engine implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Engine.class);
    private static final Duration TIDY_EVERY = Leases.TERM.dividedBy(6);

    private final EngineSettings settings;
    private final TableStore store;
    private final SecretBox secrets;
    private final Stages stages;
    private final Workers workers;
    private final FileLoader loader;
    private final QueryEngine queries;
    private final ScheduledExecutorService upkeep =
            Executors.newSingleThreadScheduledExecutor(Workers.threads("upkeep"));

    private Engine(EngineSettings settings, TableStore store) throws IOException {
        this.settings = settings;
        this.store = store;
        PathUtils.cleanDirectory(Files.createDirectories(scratchFolder()));
        this.secrets = new SecretBox(
                PrivateFiles.readOrCreateSecret(settings.dataFolder().resolve("secret.key")));
        this.stages = new Stages(settings.folders(), settings.dataFolder().resolve("stages"), secrets);
        this.workers =
                new Workers(Runtime.getRuntime().availableProcessors(), settings.loadBytes(), Workers.SLICE_BYTES);
        this.loader = new FileLoader(store, workers);
        this.queries = new QueryEngine(
                store,
                new QueryLimits(
                        settings.queryBytes(),
                        settings.queryTimeout(),
                        scratchFolder().resolve("spill"),
                        settings.reading().timeZone()));
        var unused = upkeep.scheduleWithFixedDelay(this::tidy, 0, TIDY_EVERY.toMillis(), TimeUnit.MILLISECONDS);
    }

    public static Engine open(EngineSettings settings) throws IOException {
        TableStore store = TableStore.open(settings.dataFolder());
        try {
            return new Engine(settings, store);
        } catch (IOException | RuntimeException e) {
            store.close();
            throw e;
        }
    }

    public EngineSettings settings() {
        return settings;
    }

    public TableStore store() {
        return store;
    }

    public SecretBox secrets() {
        return secrets;
    }

    public Stages stages() {
        return stages;
    }

    public QueryEngine queries() {
        return queries;
    }

    public FileLoader loader() {
        return loader;
    }

    public Workers workers() {
        return workers;
    }

    public CopyCompiler compiler(Definitions definitions) {
        return new CopyCompiler(definitions, stages, settings.reading());
    }

    /** For files that need not outlive the process. */
    public Path scratchFolder() {
        return settings.dataFolder().resolve("scratch");
    }

    @Override
    public void close() {
        Pools.stop(upkeep, Duration.ofSeconds(5));
        queries.close();
        workers.close();
        stages.close();
        store.close();
    }

    private void tidy() {
        try {
            // The margin covers a query that is being cancelled at its deadline.
            store.tidy(settings.queryTimeout().plusMinutes(1));
            stages.removeDropped(store.definitions()::current);
        } catch (IOException | RuntimeException | OutOfMemoryError e) {
            // Anything that got out would end the renewal of leases for good.
            LOG.warn("Clean-up failed, and will be tried again: {}", e.getMessage());
        }
    }
}
