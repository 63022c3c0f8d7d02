package dev.penstock.service.pipes;

import dev.penstock.copy.plan.CopyCompiler;
import dev.penstock.copy.plan.CopyPlan;
import dev.penstock.service.runtime.Engine;
import dev.penstock.service.runtime.stages.StageAccess;
import dev.penstock.service.runtime.users.User;
import dev.penstock.sql.parser.SqlParser;
import dev.penstock.sql.tree.SqlException;
import dev.penstock.sql.tree.Statement;
import dev.penstock.store.definitions.Definitions;
import dev.penstock.store.definitions.Pipe;
import dev.penstock.store.definitions.QualifiedName;
import dev.penstock.store.tables.TableStore;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Compiles the pipes again whenever the definitions change, and holds their health. It runs none of them. */
public final class PipeRegistry {
    private static final Logger LOG = LoggerFactory.getLogger(PipeRegistry.class);

    /** Pipes belong to no user. Only an admin can create one, so they resolve their stages as the built-in admin. */
    public static final User RUN_AS = User.ADMIN;

    private final TableStore store;
    private final StageAccess stages;
    private final PipeHealth health;
    private final BackPressure pressure;
    private Consumer<CompiledPipes> observer = pipes -> {};
    private volatile CompiledPipes compiled = CompiledPipes.NONE;

    public PipeRegistry(Engine engine) {
        this.store = engine.store();
        this.stages = engine.stagesAs(RUN_AS);
        this.health = new PipeHealth(store.pipeErrors());
        this.pressure = new BackPressure(engine.settings(), engine.workers().budget(), engine.maintenance()::makeRoom);
    }

    public CompiledPipes current() {
        return compiled;
    }

    /** Catches up with the definitions, which any node may have changed. */
    public CompiledPipes refresh() {
        Definitions definitions = store.definitions().current();
        synchronized (this) {
            if (definitions.version() > compiled.version()) {
                compiled = compile(definitions);
                observer.accept(compiled);
            }
            return compiled;
        }
    }

    public PipeHealth health() {
        return health;
    }

    BackPressure pressure() {
        return pressure;
    }

    /** Tells the observer of the pipes as they are, and then of each change. */
    synchronized void observe(Consumer<CompiledPipes> newObserver) {
        observer = newObserver;
        observer.accept(compiled);
    }

    private CompiledPipes compile(Definitions definitions) {
        CopyCompiler compiler = stages.compiler(definitions);
        Map<QualifiedName, ReadyPipe> ready = new LinkedHashMap<>();
        Map<QualifiedName, BrokenPipe> broken = new LinkedHashMap<>();
        for (Pipe pipe : definitions.all(Pipe.class)) {
            try {
                CopyPlan plan = compiler.compile(pipe, (Statement.Copy) SqlParser.parse(pipe.copy()));
                ready.put(pipe.name(), new ReadyPipe(pipe, plan, stages.open(plan.stage(), definitions)));
            } catch (SqlException e) {
                broken.put(
                        pipe.name(),
                        BrokenPipe.of(pipe, e, definitions, store.scopes().of(pipe.name())));
                if (!compiled.broken().containsKey(pipe.name())) {
                    LOG.warn("{} is stopped until its statement compiles again: {}", pipe.name(), e.getMessage());
                }
            }
        }
        for (ReadyPipe pipe : ready.values()) {
            ReadyPipe before = compiled.ready().get(pipe.name());
            if (pipe.definition().autoIngest() && (before == null || !before.isEquivalentTo(pipe))) {
                store.scopes()
                        .begin(
                                pipe.name(),
                                pipe.location().toString(),
                                pipe.plan().files().pattern().toString());
            }
        }
        health.keepOnly(ready.keySet());
        return new CompiledPipes(definitions.version(), ready, broken);
    }
}
