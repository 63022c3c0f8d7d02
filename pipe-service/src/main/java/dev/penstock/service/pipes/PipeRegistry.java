package dev.penstock.service.pipes;

import dev.penstock.copy.plan.CopyCompiler;
import dev.penstock.copy.plan.CopyPlan;
import dev.penstock.service.engine.Engine;
import dev.penstock.sql.parser.SqlParser;
import dev.penstock.sql.tree.SqlException;
import dev.penstock.sql.tree.Statement;
import dev.penstock.store.definitions.Definitions;
import dev.penstock.store.definitions.Pipe;
import dev.penstock.store.definitions.QualifiedName;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps the pipes compiled as definitions change, and what keeps each from loading. It runs none of them. */
public final class PipeRegistry {
    /** The parts of a pipe's work that can be held up, each on its own. */
    enum Step {
        LOADING,
        LISTING
    }

    private record Trouble(QualifiedName pipe, Step step) {}

    private static final Logger LOG = LoggerFactory.getLogger(PipeRegistry.class);

    private final Engine engine;
    private final Map<Trouble, String> troubles = new ConcurrentHashMap<>();
    private Consumer<CompiledPipes> observer = pipes -> {};
    private volatile CompiledPipes compiled = CompiledPipes.NONE;

    public PipeRegistry(Engine engine) {
        this.engine = engine;
    }

    public CompiledPipes current() {
        return compiled;
    }

    /** Catches up with the definitions. When it returns, events are routed by them. */
    public synchronized CompiledPipes refresh() {
        Definitions definitions = engine.store().definitions().current();
        if (definitions.version() != compiled.version()) {
            compiled = compile(definitions);
            observer.accept(compiled);
        }
        return compiled;
    }

    /** Why a pipe is not getting on, if it is not. */
    public Optional<String> trouble(QualifiedName pipe) {
        return Stream.concat(
                        Stream.of(compiled.broken().get(pipe)),
                        Stream.of(Step.values()).map(step -> troubles.get(new Trouble(pipe, step))))
                .filter(Objects::nonNull)
                .findFirst();
    }

    /** Tells the observer of the pipes as they are, and then of each change. */
    synchronized void observe(Consumer<CompiledPipes> newObserver) {
        observer = newObserver;
        observer.accept(compiled);
    }

    /** Notes trouble, or with null, its end. Only the start and the end are logged, not every retry. */
    void report(QualifiedName pipe, Step step, @Nullable String trouble) {
        Trouble key = new Trouble(pipe, step);
        if (trouble != null && troubles.put(key, trouble) == null) {
            LOG.warn("{} is held up, and will keep trying: {}", pipe, trouble);
        } else if (trouble == null && troubles.remove(key) != null) {
            LOG.info("{} is {} again.", pipe, step.name().toLowerCase(Locale.ROOT));
        }
    }

    private CompiledPipes compile(Definitions definitions) {
        CopyCompiler compiler = engine.compiler(definitions);
        Map<QualifiedName, ReadyPipe> ready = new LinkedHashMap<>();
        Map<QualifiedName, String> broken = new LinkedHashMap<>();
        for (Pipe pipe : definitions.all(Pipe.class)) {
            try {
                CopyPlan plan = compiler.compile(pipe, (Statement.Copy) SqlParser.parse(pipe.copy()));
                ready.put(pipe.name(), new ReadyPipe(pipe, plan, engine.stages().open(plan.stage(), definitions)));
            } catch (SqlException e) {
                broken.put(pipe.name(), String.valueOf(e.getMessage()));
                if (!compiled.broken().containsKey(pipe.name())) {
                    LOG.warn("{} is stopped until its statement compiles again: {}", pipe.name(), e.getMessage());
                }
            }
        }
        for (ReadyPipe pipe : ready.values()) {
            ReadyPipe before = compiled.ready().get(pipe.name());
            if (pipe.definition().autoIngest() && (before == null || !before.isEquivalentTo(pipe))) {
                engine.store()
                        .scopes()
                        .begin(
                                pipe.name(),
                                pipe.location().toString(),
                                pipe.plan().files().pattern().toString());
            }
        }
        troubles.keySet().removeIf(trouble -> {
            ReadyPipe pipe = ready.get(trouble.pipe());
            return pipe == null
                    || (trouble.step() == Step.LISTING && !pipe.definition().autoIngest());
        });
        return new CompiledPipes(definitions.version(), ready, broken);
    }
}
