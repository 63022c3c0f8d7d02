package dev.penstock.service.statements.objects;

import dev.penstock.service.pipes.PipeRegistry;
import dev.penstock.service.pipes.ReadyPipe;
import dev.penstock.service.runtime.HumanText;
import dev.penstock.service.statements.session.Result;
import dev.penstock.store.definitions.Definitions;
import dev.penstock.store.definitions.Table;
import dev.penstock.store.tables.TableStore;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** Tells the user when a statement puts under a pipe a table that lacks files which the pipe will skip as already loaded. */
public record LackingFilesNotices(TableStore store, PipeRegistry pipes) {
    /** Runs the statement, and adds the notices to its result. */
    public Result around(Supplier<Result> statement) {
        Definitions before = store.definitions().current();
        Result result = statement.get();
        List<String> notices = new ArrayList<>(result.notices());
        for (ReadyPipe pipe : pipes.refresh().ready().values()) {
            Table table = pipe.plan().table();
            long lacking = before.find(Table.class, table.name())
                            .filter(old -> old.id() == table.id())
                            .isPresent()
                    ? 0
                    : store.loadedFiles().countLacking(table);
            if (lacking > 0) {
                notices.add("Table " + table.name() + " lacks " + HumanText.count(lacking, "file")
                        + " that a table of its name has loaded, which pipe " + pipe.name()
                        + " will skip. Load what it lacks with COPY INTO, or with ALTER PIPE " + pipe.name()
                        + " RELOAD FILES = (…).");
            }
        }
        return new Result(result.batches(), notices);
    }
}
