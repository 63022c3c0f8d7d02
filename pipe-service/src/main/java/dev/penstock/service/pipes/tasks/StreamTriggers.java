package dev.penstock.service.pipes.tasks;

import static java.util.Objects.requireNonNull;

import dev.penstock.expressions.names.Names;
import dev.penstock.sql.tree.Name;
import dev.penstock.sql.tree.SqlException;
import dev.penstock.store.catalog.StoreException;
import dev.penstock.store.definitions.Definitions;
import dev.penstock.store.definitions.Stream;
import dev.penstock.store.definitions.Task;
import dev.penstock.store.streams.StreamPositions;
import dev.penstock.store.tables.TableStore;
import dev.penstock.store.tasks.TaskSnapshot;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Tests tasks' conditions on streams. A stream that was found empty is not read again until its table changes. */
final class StreamTriggers {
    private static final Logger LOG = LoggerFactory.getLogger(StreamTriggers.class);

    /** Without this pause, a task whose body does not consume its stream would run without end. */
    private static final Duration PAUSE_IF_NOT_CONSUMED = Duration.ofSeconds(30);

    private final TableStore store;

    /** For each stream's id, the revision of its table at which the stream was empty. Only the scheduler uses it. */
    private final Map<Long, Long> emptyAt = new HashMap<>();

    /** For each task that consumed nothing, the {@link System#nanoTime} until which it is not triggered. */
    private final Map<Task, Long> pausedUntil = new ConcurrentHashMap<>();

    StreamTriggers(TableStore store) {
        this.store = store;
    }

    /** Forgets what was found, since a stream or a task may now be another. */
    void definitionsChanged(Definitions now) {
        emptyAt.clear();
        pausedUntil.keySet().retainAll(now.all(Task.class));
    }

    /** Whether a triggered task should run. It should if a stream cannot be read, so that the run reports why. */
    boolean fires(CompiledTask task, TaskSnapshot snapshot) {
        Long paused = pausedUntil.get(task.definition());

        try {
            return requireNonNull(task.streamCondition())
                            .holds(name -> hasData(resolve(task, name, snapshot.definitions()), snapshot))
                    && (paused == null || paused - System.nanoTime() <= 0);
        } catch (SqlException | StoreException unreadable) {
            return true;
        }
    }

    /** Tests a condition afresh, on any thread. */
    boolean holds(CompiledTask task, StreamCondition condition) {
        Definitions definitions = store.definitions().current();
        return condition.holds(name -> hasData(resolve(task, name, definitions)));
    }

    /** The positions of the streams that trigger a task. */
    List<Optional<StreamPositions.Position>> positions(CompiledTask task) {
        Definitions definitions = store.definitions().current();
        return requireNonNull(task.streamCondition()).streams().stream()
                .map(name -> store.streams().position(resolve(task, name, definitions)))
                .toList();
    }

    /** Slows down a triggered task whose run has left its streams where they were. */
    void pauseUnlessMoved(CompiledTask task, List<Optional<StreamPositions.Position>> positionsBefore) {
        if (!positions(task).equals(positionsBefore)) {
            pausedUntil.remove(task.definition());
        } else if (pausedUntil.put(task.definition(), System.nanoTime() + PAUSE_IF_NOT_CONSUMED.toNanos()) == null) {
            LOG.warn(
                    "Task {} does not consume the streams of its WHEN, so it runs only every {} s. Read them in an INSERT or a MERGE.",
                    task.name(),
                    PAUSE_IF_NOT_CONSUMED.toSeconds());
        }
    }

    private boolean hasData(Stream stream, TaskSnapshot snapshot) {
        Long changed = snapshot.tableRevisions().get(stream.tableId());
        if (changed != null && changed.equals(emptyAt.get(stream.id()))) {
            return false;
        }
        boolean hasData = hasData(stream);
        if (!hasData && changed != null) {
            emptyAt.put(stream.id(), changed);
        }
        return hasData;
    }

    private boolean hasData(Stream stream) {
        if (store.streams().hasData(stream)) {
            return true;
        }
        if (store.streams().isStale(stream)) {
            throw SqlException.invalid(
                    "Stream " + stream.name() + " is stale, since its table " + stream.tableName()
                            + " was dropped or replaced. If UNDROP can bring the table back, the stream keeps its changes. Otherwise create it again.");
        }
        return false;
    }

    private static Stream resolve(CompiledTask task, Name name, Definitions definitions) {
        return Names.resolve(Stream.class, name, task.definition().namespace(), definitions);
    }
}
