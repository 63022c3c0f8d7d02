package dev.penstock.service.statements;

import dev.penstock.query.rows.ResultBatches;
import dev.penstock.service.pipes.PipeRegistry;
import dev.penstock.service.runtime.Engine;
import dev.penstock.service.runtime.stages.StageAccess;
import dev.penstock.service.statements.control.PipeStatements;
import dev.penstock.service.statements.control.StageLocator;
import dev.penstock.service.statements.control.StatusReports;
import dev.penstock.service.statements.files.FileStatements;
import dev.penstock.service.statements.loads.CopyExecutor;
import dev.penstock.service.statements.loads.ShowLoadsExecutor;
import dev.penstock.service.statements.loads.ShowUnreadableMessagesExecutor;
import dev.penstock.service.statements.objects.DraftEditor;
import dev.penstock.service.statements.objects.InsertExecutor;
import dev.penstock.service.statements.objects.TablesFromQueries;
import dev.penstock.service.statements.relations.RecentResults;
import dev.penstock.service.statements.relations.SessionRelations;
import dev.penstock.service.statements.rows.DeleteExecutor;
import dev.penstock.service.statements.rows.SegmentListing;
import dev.penstock.service.statements.rows.VacuumExecutor;
import dev.penstock.service.statements.session.Result;
import dev.penstock.service.statements.session.Session;
import dev.penstock.service.statements.session.StatementControl;
import dev.penstock.service.statements.show.DescribeExecutor;
import dev.penstock.service.statements.show.ShowAbsentExecutor;
import dev.penstock.service.statements.show.ShowColumnsExecutor;
import dev.penstock.service.statements.show.ShowObjectsExecutor;
import dev.penstock.sql.tree.Query;
import dev.penstock.sql.tree.Statement;
import dev.penstock.store.definitions.Namespace;
import dev.penstock.store.tables.TableStore;
import dev.penstock.store.types.ColumnType;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Builds the executors for one running statement. Each is handed the parts of the engine that it uses, and reaches
 * stages as the session's user. Only the {@link StatementTable} sees this class; no executor does.
 */
final class StatementContext {
    private final Engine engine;
    private final TableStore store;
    private final StageAccess stages;
    private final PipeRegistry pipes;
    private final Session session;
    private final StatementControl control;
    private final Supplier<RecentResults> currentResults;
    private RecentResults results;

    StatementContext(
            Engine engine,
            PipeRegistry pipes,
            Supplier<RecentResults> currentResults,
            Session session,
            StatementControl control) {
        this.engine = engine;
        this.store = engine.store();
        this.stages = engine.stagesAs(session.user());
        this.pipes = pipes;
        this.session = session;
        this.control = control;
        this.currentResults = currentResults;
        // Taken at the start: if a VACUUM overtakes the statement, its result goes into a cache that is no longer read.
        this.results = currentResults.get();
    }

    Session session() {
        return session;
    }

    Namespace namespace() {
        return session.namespace();
    }

    ZoneId zone() {
        return engine.settings().reading().timeZone();
    }

    /** Where the statement's result is kept for RESULT_SCAN. */
    RecentResults results() {
        return results;
    }

    ResultBatches query(Query query, @Nullable List<ColumnType> castTo) {
        return castTo == null
                ? engine.queries().run(query, namespace(), relations())
                : engine.queries().run(query, namespace(), relations(), castTo);
    }

    Result editDefinitions(Function<DraftEditor, String> edit) {
        return thenRefreshPipes(DraftEditor.commit(store.editor(), engine.definitionContext(), session, edit));
    }

    /** Recompiles the pipes after a statement that may have changed a definition, so that they follow it at once. */
    Result thenRefreshPipes(Result result) {
        pipes.refresh();
        return result;
    }

    /** First drops the kept results on every node, since any of them may hold rows that are to be erased. */
    Result vacuum(Statement.Vacuum vacuum) {
        store.nodes().noteVacuum();
        results = currentResults.get();
        return new VacuumExecutor(store, engine.workers().budget()).execute(vacuum, namespace());
    }

    SessionRelations relations() {
        return new SessionRelations(store, stages, engine.workers(), zone(), pipes, session, results, control);
    }

    CopyExecutor copies() {
        return new CopyExecutor(store, stages, engine.loader(), engine.workers(), pipes, control);
    }

    InsertExecutor inserts() {
        return new InsertExecutor(store, zone(), this::query, control.queryId());
    }

    DeleteExecutor deletes() {
        return new DeleteExecutor(store, engine.queries(), control.queryId());
    }

    SegmentListing segments() {
        return new SegmentListing(
                store, engine.workers().budget(), engine.settings().queryTimeout());
    }

    TablesFromQueries tablesFromQueries() {
        return new TablesFromQueries(store, engine.definitionContext(), this::query, control.queryId());
    }

    DescribeExecutor descriptions() {
        return new DescribeExecutor(store, engine.settings().reading(), pipes, namespace());
    }

    ShowColumnsExecutor columns() {
        return new ShowColumnsExecutor(store.definitions().current(), namespace());
    }

    ShowAbsentExecutor absentObjects() {
        return new ShowAbsentExecutor(store.definitions().current(), namespace());
    }

    ShowObjectsExecutor objects() {
        return new ShowObjectsExecutor(store, pipes, namespace());
    }

    ShowLoadsExecutor loads() {
        return new ShowLoadsExecutor(store, pipes);
    }

    ShowUnreadableMessagesExecutor unreadableMessages() {
        return new ShowUnreadableMessagesExecutor(store);
    }

    StatusReports pipeStatuses() {
        return new StatusReports(store, pipes);
    }

    PipeStatements pipeStatements() {
        Path localBase = engine.settings().folders().base();
        return new PipeStatements(store, pipes, new StageLocator(store.definitions(), stages, localBase, namespace()));
    }

    FileStatements files() {
        return new FileStatements(store.definitions(), stages, namespace());
    }

    SessionStatements sessionStatements() {
        return new SessionStatements(session, zone());
    }
}
