package dev.penstock.service.statements.executions;

import dev.penstock.query.engine.QueryErrors;
import dev.penstock.service.runtime.EngineSettings;
import dev.penstock.service.runtime.users.User;
import dev.penstock.service.statements.StatementKind;
import dev.penstock.service.statements.StatementRunner;
import dev.penstock.service.statements.StatementTable;
import dev.penstock.service.statements.session.Result;
import dev.penstock.service.statements.session.Session;
import dev.penstock.service.statements.session.StatementControl;
import dev.penstock.sql.tree.Statement;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** One statement that a client has submitted, from its start until its result is evicted. Thread-safe. */
public final class Execution {
    public static final int MAX_REQUEST_ID_LENGTH = 200;

    /**
     * A statement to run.
     *
     * @param requestId the client's id for the request, by which a retry is recognised
     * @param timeout the client's time limit, or zero for none beyond {@code query-timeout}
     */
    public record Request(
            Statement statement,
            Session session,
            ResultEncoding encoding,
            @Nullable String requestId,
            Duration timeout) {}

    final User user;
    final @Nullable String requestId;
    final boolean changesNothing;
    volatile long usedAt = System.nanoTime();

    /** The store's count of VACUUMs when the statement ended. A later VACUUM discards its result. */
    volatile long vacuums;

    private final Session session;
    private final StatementKind<?> kind;
    private final ResultEncoding encoding;

    private final Instant created = Instant.now();
    private final StatementControl control = new StatementControl();
    private final CompletableFuture<Outcome> outcome = new CompletableFuture<>();
    private volatile Outcome.@Nullable Failed timedOut;
    private volatile boolean outcomeDelivered;

    Execution(Request request) {
        this.user = request.session().user();
        this.session = request.session();
        this.requestId = request.requestId();
        this.kind = StatementTable.kindOf(request.statement());
        this.changesNothing = kind.changesNothing();
        this.encoding = request.encoding();
    }

    public String id() {
        return control.queryId();
    }

    public Session session() {
        return session;
    }

    public StatementKind<?> kind() {
        return kind;
    }

    public ResultEncoding encoding() {
        return encoding;
    }

    public Instant created() {
        return created;
    }

    public StatementControl control() {
        return control;
    }

    /** Waits for the outcome. Returns empty if the statement is still running after the timeout. */
    public Optional<Outcome> await(Duration timeout) {
        try {
            Outcome ended = outcome.get(timeout.toNanos(), TimeUnit.NANOSECONDS);
            outcomeDelivered = true;
            return Optional.of(ended);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return Optional.empty();
        } catch (TimeoutException | ExecutionException e) {
            return Optional.empty();
        }
    }

    Optional<Outcome> outcome() {
        return Optional.ofNullable(outcome.getNow(null));
    }

    Optional<SpooledResult> spool() {
        return outcome()
                .flatMap(ended -> ended instanceof Outcome.Succeeded succeeded
                        ? Optional.of(succeeded.rows())
                        : Optional.empty());
    }

    boolean isDelivered() {
        return spool().map(SpooledResult::isReadToItsEnd).orElse(outcomeDelivered);
    }

    void timeOut(Outcome.Failed reason) {
        timedOut = reason;
        control.cancel();
    }

    Outcome run(Request request, StatementRunner runner, EngineSettings settings, boolean memoryIsShort) {
        try (Result result = runner.run(request.statement(), request.session(), control)) {
            SpooledResult rows = SpooledResult.of(
                    result.batches(), encoding, settings, changesNothing ? control : null, memoryIsShort);
            return new Outcome.Succeeded(
                    result.batches().columns(),
                    rows,
                    result.notices(),
                    request.session().namespace());
        } catch (IOException | RuntimeException | Error failure) {
            return control.isCancelled() ? cancelled() : Outcome.Failed.of(failure);
        } finally {
            control.release();
        }
    }

    Outcome cancelled() {
        return Objects.requireNonNullElseGet(timedOut, () -> Outcome.Failed.of(QueryErrors.cancelled()));
    }

    void end(Outcome ended) {
        usedAt = System.nanoTime();
        outcome.complete(ended);
    }
}
