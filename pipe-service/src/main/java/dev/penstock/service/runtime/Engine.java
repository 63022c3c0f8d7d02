package dev.penstock.service.runtime;

import dev.penstock.copy.load.FileLoader;
import dev.penstock.copy.plan.CopyCompiler;
import dev.penstock.copy.plan.StageResolver;
import dev.penstock.copy.workers.Workers;
import dev.penstock.query.engine.QueryEngine;
import dev.penstock.query.engine.QueryLimits;
import dev.penstock.service.runtime.secrets.SecretBox;
import dev.penstock.service.runtime.stages.Stages;
import dev.penstock.service.runtime.users.User;
import dev.penstock.store.definitions.Definitions;
import dev.penstock.store.location.StoreSite;
import dev.penstock.store.tables.TableStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;

/** An open store with all that loads into it and queries it: what pipes and statements share. */
public final class Engine implements AutoCloseable {

    private final EngineSettings settings;
    private final TableStore store;
    private final SecretBox secrets;
    private final Stages stages;
    private final Workers workers;
    private final FileLoader loader;
    private final QueryEngine queries;
    private final Maintenance upkeep;
    private final User user;

    private Engine(EngineSettings settings, StoreSite site, TableStore store) throws IOException {
        this.settings = settings;
        this.store = store;
        this.user = User.ADMIN;
        removeTemporaryFiles();
        this.secrets = new SecretBox(site.secretKey());
        this.stages = new Stages(settings.folders(), site.root()::stages, secrets);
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
        this.upkeep = new Maintenance(settings, store, stages, workers.budget());
    }

    private Engine(Engine shared, User user) {
        this.settings = shared.settings;
        this.store = shared.store;
        this.secrets = shared.secrets;
        this.stages = shared.stages;
        this.workers = shared.workers;
        this.loader = shared.loader;
        this.queries = shared.queries;
        this.upkeep = shared.upkeep;
        this.user = user;
    }

    public static Engine open(EngineSettings settings) throws IOException {
        StoreSite site = StoreSite.open(settings.store());
        TableStore store = TableStore.open(site);
        try {
            return new Engine(settings, site, store);
        } catch (IOException | RuntimeException e) {
            store.close();
            throw e;
        }
    }

    /** The same engine, which finds stages as the user may. It needs no closing. */
    public Engine as(User other) {
        return new Engine(this, other);
    }

    public User user() {
        return user;
    }

    /** Every location that a statement names is found through this. */
    public StageResolver resolver() {
        return stages.seenBy(user);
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

    public Maintenance upkeep() {
        return upkeep;
    }

    public Workers workers() {
        return workers;
    }

    public CopyCompiler compiler(Definitions definitions) {
        return new CopyCompiler(definitions, resolver(), settings.reading());
    }

    /** For files that need not outlive the process. */
    public Path scratchFolder() {
        return settings.dataFolder().resolve("scratch");
    }

    @Override
    public void close() {
        upkeep.stop();
        queries.close();
        workers.close();
        stages.close();
        store.nodes().leave();
        store.close();
    }

    /** A crash may have left results and spills, or a key, token or address that was not yet renamed into place. */
    private void removeTemporaryFiles() throws IOException {
        PathUtils.cleanDirectory(Files.createDirectories(scratchFolder()));
        try (Stream<Path> files = Files.list(settings.dataFolder())) {
            for (Path unfinished : files.filter(
                            file -> file.getFileName().toString().matches("\\.[0-9]+\\.tmp"))
                    .toList()) {
                Files.delete(unfinished);
            }
        }
    }
}
