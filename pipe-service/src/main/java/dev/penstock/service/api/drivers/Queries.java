package dev.penstock.service.api.drivers;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.penstock.service.statements.StatementKind;
import dev.penstock.service.statements.StatementTable;
import dev.penstock.service.statements.executions.Execution;
import dev.penstock.service.statements.executions.Executions;
import dev.penstock.service.statements.executions.Outcome;
import dev.penstock.service.statements.session.Parameters;
import dev.penstock.service.statements.session.Session;
import dev.penstock.sql.tree.Query;
import dev.penstock.sql.tree.SqlException;
import dev.penstock.sql.tree.Statement;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.time.ZoneId;
import java.util.Objects;
import java.util.Optional;

/** Runs the statements that drivers send. Each method throws a {@link SqlException} for a request that it refuses. */
public final class Queries {
    /** Short, so that a driver soon has the id of a long statement. */
    private static final Duration FIRST_PATIENCE = Duration.ofSeconds(2);

    private static final Duration PATIENCE = Duration.ofSeconds(45);
    private static final int LONGEST_REQUEST_ID = 200;

    /** Rows with no envelope, and no brackets around them. */
    public record Chunk(InputStream content, long bytes) {}

    private final Executions executions;
    private final FileTransfers transfers;
    private final ParameterLists parameterLists;

    /** The zone is the daemon's. */
    public Queries(Executions executions, FileTransfers transfers, ZoneId zone) {
        this.executions = executions;
        this.transfers = transfers;
        this.parameterLists = new ParameterLists(zone);
    }

    /** A request whose id has come before gets the result of that time. */
    public Envelope submit(Client client, JsonNode body, String requestId) throws IOException {
        if (requestId.isEmpty() || requestId.length() > LONGEST_REQUEST_ID) {
            throw new IllegalArgumentException("The request needs a requestId, such as a UUID.");
        }
        Optional<Execution> earlier = executions.findByRequest(client.user(), requestId);
        if (earlier.isPresent()) {
            return answer(client, earlier.get(), FIRST_PATIENCE);
        }
        QueryRequest request = QueryRequest.of(body);
        Parameters parameters =
                parameterLists.read(request.parameters(), client.session().parameters());
        Statement statement = request.statement();
        StatementKind<?> kind = StatementTable.kindOf(statement);
        kind.requireRole(client.user());
        boolean onlyReads = kind.onlyReads();
        DriverRows form = new DriverRows(
                request.sql().valueCount(),
                request.sql().takesBatches(),
                request.describeOnly() ? 0 : onlyReads ? parameters.maxRows() : Long.MAX_VALUE,
                client.isGo());

        if (request.describeOnly() && !onlyReads) {
            return Envelope.success(new Results(client, parameterLists).withoutRows(kind, form));
        }
        if (kind.runsInClient()) {
            ObjectNode data = new Results(client, parameterLists).withoutRows(kind, form);
            return Envelope.success(data.setAll(transfers.instructions(client, statement)));
        }
        Session session = client.session();
        Execution execution = executions.start(new Execution.Request(
                limited(statement, form.maxRows()),
                // What is only described does not become the LAST_QUERY_ID.
                request.describeOnly() ? new Session(session.user(), session.namespace(), session.queryIds()) : session,
                form,
                requestId,
                parameters.timeout()));
        return request.detached() ? Envelope.running(execution.id(), true) : answer(client, execution, FIRST_PATIENCE);
    }

    public Envelope result(Client client, String queryId) throws IOException {
        return answer(client, find(client, queryId), PATIENCE);
    }

    public Chunk chunk(Client client, String queryId, int index) throws IOException {
        if (!(find(client, queryId).await(Duration.ZERO).orElse(null) instanceof Outcome.Succeeded result)
                || index >= result.rows().chunks().size()) {
            throw new SqlException("000709", "02000", "The result has no such chunk.", null);
        }
        return new Chunk(
                result.rows().open(index), result.rows().chunks().get(index).bytes());
    }

    public Envelope status(Client client, String queryId) {
        Execution execution = find(client, queryId);
        Outcome outcome = execution.await(Duration.ZERO).orElse(null);
        ObjectNode data = Envelope.data();
        ObjectNode query = data.putArray("queries")
                .addObject()
                .put("id", queryId)
                .put("startTime", execution.created().toEpochMilli())
                .put("status", outcome == null ? "RUNNING" : "SUCCESS");
        if (outcome instanceof Outcome.Failed failed) {
            query.put("status", "FAILED_WITH_ERROR")
                    .put("errorCode", failed.error().code())
                    .put("errorMessage", failed.error().getMessage());
        }
        return Envelope.success(data);
    }

    /** How the statement ended is told to whoever waits for its result. */
    public Envelope cancel(Client client, String queryId) {
        find(client, queryId).control().cancel();
        return Envelope.success();
    }

    public Envelope cancelRequest(Client client, JsonNode body) {
        return cancel(
                client,
                executions
                        .findByRequest(client.user(), body.path("requestId").asText())
                        .orElseThrow(() -> new SqlException(
                                "000605", "55000", "Identified SQL statement is not currently executing.", null))
                        .id());
    }

    private Execution find(Client client, String queryId) {
        return executions.find(client.user(), queryId).orElseThrow(Queries::unknown);
    }

    private Envelope answer(Client client, Execution execution, Duration patience) throws IOException {
        if (!(execution.encoding() instanceof DriverRows form)) {
            throw unknown();
        }
        Outcome outcome = execution.await(patience).orElse(null);
        if (outcome instanceof Outcome.Failed failed) {
            return Envelope.failure(failed.error(), execution.id());
        }
        return outcome instanceof Outcome.Succeeded result
                ? new Results(client, parameterLists).of(execution, form, result)
                : Envelope.running(execution.id(), false);
    }

    /** Spares a query the work for rows that will not be sent. */
    private static Statement limited(Statement statement, long maxRows) {
        if (maxRows == Long.MAX_VALUE || !(statement instanceof Statement.Select select)) {
            return statement;
        }
        Query query = select.query();
        long limit = Math.min(maxRows, Objects.requireNonNullElse(query.limit(), maxRows));
        return new Statement.Select(new Query(query.with(), query.body(), query.orderBy(), limit, query.offset()));
    }

    private static SqlException unknown() {
        return new SqlException(
                "000709",
                "02000",
                "No statement that you sent by a driver has this id. It may have been forgotten, or have run on another node.",
                null);
    }
}
