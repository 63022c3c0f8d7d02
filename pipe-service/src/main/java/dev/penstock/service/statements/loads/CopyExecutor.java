package dev.penstock.service.statements.loads;

import static java.util.Objects.requireNonNull;

import dev.penstock.copy.load.LoadRequest;
import dev.penstock.copy.load.LoadResult;
import dev.penstock.copy.plan.CopyPlan;
import dev.penstock.copy.plan.ErrorPolicy;
import dev.penstock.copy.plan.FileSelection;
import dev.penstock.objectstore.access.Location;
import dev.penstock.objectstore.access.ObjectStore;
import dev.penstock.query.rows.Rows;
import dev.penstock.service.engine.Engine;
import dev.penstock.service.statements.session.Result;
import dev.penstock.service.statements.session.ResultTable;
import dev.penstock.sql.tree.SqlException;
import dev.penstock.sql.tree.Statement;
import dev.penstock.store.catalog.StoreException;
import dev.penstock.store.commit.Commit;
import dev.penstock.store.commit.CommitResult;
import dev.penstock.store.commit.FileOutcome;
import dev.penstock.store.definitions.Namespace;
import dev.penstock.store.history.Load;
import dev.penstock.store.history.LoadError;
import dev.penstock.store.leases.Lease;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** A manual COPY INTO: lists the location, loads what the table lacks, and commits it all at once. */
public final class CopyExecutor {
    /** Each lost race means that another writer has loaded some of the files, so the next try has less to do. */
    private static final int MOST_TRIES = 20;

    private final Engine engine;
    private final BooleanSupplier cancelled;

    public CopyExecutor(Engine engine, BooleanSupplier cancelled) {
        this.engine = engine;
        this.cancelled = cancelled;
    }

    public Result execute(Statement.Copy copy, Namespace namespace) {
        for (int tries = 1; ; tries++) {
            CopyPlan plan =
                    engine.compiler(engine.store().definitions().current()).compile(copy, namespace);
            List<String> notices = new ArrayList<>(plan.format().notices());
            Commit commit = load(plan, notices);
            CommitResult outcome = engine.store().committer().commit(commit);
            if (outcome instanceof CommitResult.Done) {
                return result(plan, commit.files(), notices);
            }
            if (outcome instanceof CommitResult.Unknown unknown) {
                throw new StoreException(
                        "It is not known whether the COPY took effect; SHOW LOADS will tell. " + unknown.reason());
            }
            if (outcome instanceof CommitResult.Rejected rejected && (!rejected.conflict() || tries == MOST_TRIES)) {
                throw new StoreException("Nothing was loaded. " + rejected.reason());
            }
        }
    }

    private Commit load(CopyPlan plan, List<String> notices) {
        ObjectStore source =
                engine.stages().open(plan.stage(), engine.store().definitions().current());
        Lease lease = engine.store().leases().open(plan.table());
        Commit commit = null;
        try {
            LoadResult loaded = engine.loader()
                    .load(new LoadRequest(plan, source, lease, list(plan.files(), source, notices), null, cancelled));
            loaded.files().forEach(file -> failIfItMust(plan, file));
            commit = new Commit(lease, plan.table(), loaded.segments(), loaded.files(), null);
            return commit;
        } catch (IOException | CancellationException e) {
            throw notLoaded(e.getMessage());
        } finally {
            if (commit == null) {
                engine.store().committer().abandon(lease);
            }
        }
    }

    private static List<LoadRequest.File> list(FileSelection selection, ObjectStore source, List<String> notices)
            throws IOException {
        Instant now = Instant.now();
        List<LoadRequest.File> files = new ArrayList<>();
        AtomicReference<Location> passedOver = new AtomicReference<>();
        source.list(selection.location().key(), object -> {
            Location file = source.locate(object.key());
            if (selection.covers(file)) {
                files.add(new LoadRequest.File(file, object.size(), object.etag(), now, 0));
            } else {
                passedOver.set(file);
            }
        });
        Location example = passedOver.get();
        if (files.isEmpty()) {
            notices.add(
                    example == null || selection.pattern().toString().isEmpty()
                            ? "There is no file under " + selection.location() + "."
                            : "No file matches the PATTERN. It must match a whole key, such as '"
                                    + selection.testedPath(example) + "'.");
        }
        files.sort(Comparator.comparing(file -> file.location().key()));
        return files;
    }

    private static void failIfItMust(CopyPlan plan, FileOutcome file) {
        if (file instanceof FileOutcome.Postponed postponed) {
            throw notLoaded(postponed.reason());
        }
        if (file instanceof FileOutcome.NotLoaded failed && plan.onError() instanceof ErrorPolicy.AbortStatement) {
            LoadError error = requireNonNull(failed.load().error());
            String place = error.line() == 0 ? "" : ", line " + error.line() + ", character " + error.character();
            String message = error.message() + "\n  File '" + file.location() + "'" + place
                    + (error.column() == null ? "" : ", column " + error.column())
                    + "\n  Nothing was loaded. To load the rest, set ON_ERROR = SKIP_FILE or CONTINUE.";
            throw new SqlException(error.code(), error.sqlState(), message, null);
        }
    }

    private static SqlException notLoaded(@Nullable String reason) {
        return new SqlException("091003", "22000", "Nothing was loaded. " + reason, null);
    }

    private static Result result(CopyPlan plan, List<FileOutcome> files, List<String> notices) {
        List<Load> loads = files.stream().flatMap(file -> file.line().stream()).toList();
        if (loads.isEmpty()) {
            return Result.status("Copy executed with 0 files processed.", notices);
        }
        Rows rows = new ResultTable<Load>()
                .text("file", Load::location)
                .text("status", load -> load.status().name())
                .number("rows_parsed", load -> load.rows().parsed())
                .number("rows_loaded", load -> load.rows().loaded())
                .number("error_limit", load -> plan.onError().limit(load.rows().parsed()))
                .number("errors_seen", load -> Math.max(load.rows().rejected(), load.error() == null ? 0 : 1))
                .firstError("first_error", Load::error)
                .of(loads);
        return new Result(rows, notices);
    }
}
