package dev.penstock.service.statements.control;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.penstock.expressions.names.Names;
import dev.penstock.notifier.delivery.ListenerStatus;
import dev.penstock.objectstore.access.Location;
import dev.penstock.query.rows.ResultBatches;
import dev.penstock.service.pipes.PipeHealth;
import dev.penstock.service.pipes.PipeRegistry;
import dev.penstock.service.pipes.PipeService;
import dev.penstock.service.pipes.PipeState;
import dev.penstock.service.pipes.PipeStatus;
import dev.penstock.service.pipes.PipeStatuses;
import dev.penstock.service.pipes.ReadyPipe;
import dev.penstock.service.statements.loads.FileNames;
import dev.penstock.service.statements.session.LikeFilter;
import dev.penstock.service.statements.session.ResultTable;
import dev.penstock.sql.parser.SqlParser;
import dev.penstock.sql.tree.SqlException;
import dev.penstock.store.definitions.Definitions;
import dev.penstock.store.definitions.Namespace;
import dev.penstock.store.definitions.Pipe;
import dev.penstock.store.definitions.QualifiedName;
import dev.penstock.store.history.PipeTotals;
import dev.penstock.store.queue.QueuedFile;
import dev.penstock.store.tables.TableStore;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Formats pipe statuses: all of them as the table of SHOW PIPE STATUS, or one as the JSON of SYSTEM$PIPE_STATUS. */
public record StatusReports(TableStore store, PipeRegistry pipes) {
    public ResultBatches table(@Nullable String like) {
        Predicate<String> wanted = LikeFilter.of(like);
        List<PipeStatus> statuses = new PipeStatuses(store, pipes).all();
        Map<QualifiedName, ReadyPipe> ready = pipes.current().ready();
        Definitions definitions = store.definitions().current();
        Map<String, PipeTotals> allTotals = store.history().pipeTotals();
        Function<PipeStatus, PipeTotals> totals =
                status -> allTotals.getOrDefault(status.name().toString(), PipeTotals.NONE);
        Function<PipeStatus, Optional<ReadyPipe>> compiled = status -> Optional.ofNullable(ready.get(status.name()));
        return new ResultTable<PipeStatus>()
                .text("pipe", status -> status.name().toString())
                .text("state", status -> status.state().name())
                .number("waiting", status -> status.backlog().files())
                .number("failed", PipeStatus::failed)
                .number("held", PipeStatus::held)
                .number("older", this::older)
                .number("lag_seconds", status -> status.lag().toSeconds())
                .text("reason", this::reasons)
                .number("files_loaded", status -> totals.apply(status).files())
                .number("rows_loaded", status -> totals.apply(status).rows())
                .timestamp("last_loaded_at", status -> totals.apply(status).lastLoaded())
                .text(
                        "table",
                        status -> compiled.apply(status)
                                .map(pipe -> pipe.table().toString())
                                .orElse(null))
                .text(
                        "location",
                        status -> compiled.apply(status)
                                .map(pipe -> FileNames.display(pipe.location().toString(), definitions))
                                .orElse(null))
                .text(
                        "pattern",
                        status -> compiled.apply(status)
                                .map(pipe -> pipe.plan().files().pattern().toString())
                                .filter(pattern -> !pattern.isEmpty())
                                .orElse(null))
                .of(statuses.stream()
                        .filter(status -> wanted.test(status.name().last()))
                        .toList());
    }

    /** Snowflake's fields, then ours. Those that do not apply are left out. */
    public String json(String pipeName, Namespace namespace) {
        QualifiedName name = Names.qualify(Pipe.class, SqlParser.parseName(pipeName), namespace);
        Definitions definitions = store.definitions().current();
        Names.require(Pipe.class, name, null, definitions);
        PipeStatus status = new PipeStatuses(store, pipes)
                .all().stream()
                        .filter(one -> one.name().equals(name))
                        .findFirst()
                        .orElseThrow(() -> SqlException.invalid("Pipe " + name + " has just been dropped."));
        ObjectNode json = JsonNodeFactory.instance
                .objectNode()
                .put("executionState", status.state().name())
                .put("pendingFileCount", status.backlog().files());
        QueuedFile oldest = status.backlog().oldest();
        if (oldest != null) {
            json.put("oldestPendingFilePath", FileNames.display(oldest.location(), definitions))
                    .put("oldestFileTimestamp", oldest.arrived().toString());
        }
        store.history()
                .lastLoaded(name)
                .ifPresent(line -> json.put("lastIngestedTimestamp", String.valueOf(line.finished()))
                        .put(
                                "lastIngestedFilePath",
                                FileNames.display(line.load().location(), definitions)));
        if (status.pipe().autoIngest()) {
            addChannels(json, status);
        }
        json.put(status.isSlowed() ? "backPressure" : "error", status.reason())
                .put("failedFileCount", status.failed())
                .put("heldFileCount", status.held())
                .put("olderFileCount", older(status));
        if (status.pipe().errorIntegration() != null) {
            json.put("unsentAlertCount", status.unsentAlerts()).put("errorIntegrationMessage", status.alertError());
        }
        return json.removeNulls().toString();
    }

    private void addChannels(ObjectNode json, PipeStatus status) {
        Map<String, ListenerStatus> listeners = listenersOf(status);
        PipeHealth.Forwarded forwarded = pipes.health().lastForwarded(status.name());
        if (!listeners.isEmpty()) {
            json.put("notificationChannelName", String.join(",", listeners.keySet()))
                    .put(
                            "numOutstandingMessagesOnChannel",
                            listeners.values().stream()
                                    .mapToLong(one -> Math.max(one.backlog(), 0))
                                    .sum())
                    .put("channelErrorMessage", listenerError(status))
                    .put(
                            "lastReceivedMessageTimestamp",
                            Objects.toString(pipes.health().lastMessage(), null));
        }
        if (forwarded != null) {
            json.put("lastForwardedMessageTimestamp", forwarded.at().toString())
                    .put("lastForwardedFilePath", forwarded.location());
        }
    }

    private long older(PipeStatus status) {
        return store.setAside().countOlder(status.name());
    }

    private @Nullable String reasons(PipeStatus status) {
        String listener = status.state() == PipeState.STALLED_DISK_SHORT ? null : listenerError(status);
        String all = Stream.of(status.reason(), listener, status.alertError())
                .filter(Objects::nonNull)
                .collect(Collectors.joining(" "));
        return all.isEmpty() ? null : all;
    }

    private @Nullable String listenerError(PipeStatus status) {
        return listenersOf(status).entrySet().stream()
                .filter(listener -> listener.getValue().error() != null)
                .map(listener -> "Listener " + listener.getKey() + ": "
                        + listener.getValue().error())
                .findFirst()
                .orElse(null);
    }

    /** The listeners that could hear of the pipe's files. */
    private Map<String, ListenerStatus> listenersOf(PipeStatus status) {
        ReadyPipe pipe = pipes.current().ready().get(status.name());
        Location.Scheme scheme = pipe == null || !status.pipe().autoIngest()
                ? null
                : pipe.location().scheme();
        Map<String, ListenerStatus> listeners = pipes.health().listeners();
        listeners
                .keySet()
                .removeIf(name -> scheme == null
                        || (name.equals(PipeService.FOLDER_LISTENER)
                                ? scheme != Location.Scheme.FILE
                                : !scheme.isCloud()));
        return listeners;
    }
}
