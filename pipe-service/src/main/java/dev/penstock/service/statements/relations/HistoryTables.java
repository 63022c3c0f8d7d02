package dev.penstock.service.statements.relations;

import dev.penstock.expressions.names.Names;
import dev.penstock.objectstore.access.Location;
import dev.penstock.query.external.ExternalTable;
import dev.penstock.query.external.TableFunctionArgument;
import dev.penstock.service.statements.loads.FileNames;
import dev.penstock.service.statements.loads.RejectedRows;
import dev.penstock.service.statements.session.ResultTable;
import dev.penstock.service.statements.session.Session;
import dev.penstock.sql.parser.SqlParser;
import dev.penstock.sql.tree.Name;
import dev.penstock.sql.tree.SqlException;
import dev.penstock.store.definitions.Definition;
import dev.penstock.store.definitions.Definitions;
import dev.penstock.store.definitions.Pipe;
import dev.penstock.store.definitions.QualifiedName;
import dev.penstock.store.definitions.Table;
import dev.penstock.store.history.HistoryFilter;
import dev.penstock.store.history.HistoryLine;
import dev.penstock.store.tables.TableStore;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Presents the load history as Snowflake's COPY_HISTORY, LOAD_HISTORY, VALIDATE and VALIDATE_PIPE_LOAD. */
record HistoryTables(TableStore store, Session session, ZoneId zone) {
    ExternalTable copyHistory(List<TableFunctionArgument> stated) {
        FunctionArguments arguments = new FunctionArguments(
                "COPY_HISTORY", stated, zone, "TABLE_NAME", "START_TIME", "END_TIME", "PIPE_NAME");
        QualifiedName table =
                existing(Table.class, arguments.name("TABLE_NAME").orElseThrow(() -> arguments.missing("TABLE_NAME")));
        QualifiedName pipe = arguments
                .name("PIPE_NAME")
                .map(name -> existing(Pipe.class, name))
                .orElse(null);
        ResultTable<HistoryLine> layout = new ResultTable<HistoryLine>()
                .text(
                        "FILE_NAME",
                        line -> Location.parse(line.load().location()).key())
                .text(
                        "STAGE_LOCATION",
                        line -> Location.parse(line.load().location()).root().toString())
                .timestamp("LAST_LOAD_TIME", HistoryLine::finished)
                .number("ROW_COUNT", line -> line.load().rows().loaded())
                .number("ROW_PARSED", line -> line.load().rows().parsed())
                .number("FILE_SIZE", line -> line.load().version().size());
        addErrors(layout, "FIRST_ERROR_CHARACTER_POS", "FIRST_ERROR_COLUMN_NAME")
                .text("STATUS", HistoryTables::statusInWords);
        addNames(layout, "TABLE_CATALOG_NAME", "TABLE_SCHEMA_NAME", "TABLE_NAME", HistoryLine::table);
        addNames(layout, "PIPE_CATALOG_NAME", "PIPE_SCHEMA_NAME", "PIPE_NAME", HistoryLine::pipe)
                .timestamp(
                        "PIPE_RECEIVED_TIME",
                        line -> line.pipe() == null ? null : line.load().arrived())
                .number("BYTES_BILLED", line -> null);
        HistoryFilter filter = period(arguments).of(table, pipe);
        return ResultRelation.of(layout, () -> store.history().lines(filter));
    }

    /** The LOAD_HISTORY view: the loads that COPY statements, and not pipes, made into one database. */
    ExternalTable loadHistory(QualifiedName database) {
        ResultTable<HistoryLine> layout = new ResultTable<HistoryLine>()
                .text("SCHEMA_NAME", line -> part(line.table(), 1))
                .text(
                        "FILE_NAME",
                        line -> FileNames.display(
                                line.load().location(), store.definitions().current()))
                .text("TABLE_NAME", line -> part(line.table(), 2))
                .timestamp("LAST_LOAD_TIME", HistoryLine::finished)
                .text("STATUS", line -> line.load().status().name())
                .number("ROW_COUNT", line -> line.load().rows().loaded())
                .number("ROW_PARSED", line -> line.load().rows().parsed());
        addErrors(layout, "FIRST_ERROR_CHARACTER_POSITION", "FIRST_ERROR_COL_NAME");
        return ResultRelation.of(
                layout,
                () -> store.history().stream(HistoryFilter.ALL)
                        .filter(line -> line.pipe() == null && line.table().startsWith(database + "."))
                        .iterator());
    }

    ExternalTable validate(List<TableFunctionArgument> stated) {
        FunctionArguments arguments =
                new FunctionArguments("VALIDATE", stated, zone, "TABLE_NAME", "JOB_ID", "LOAD_ID");
        QualifiedName table =
                existing(Table.class, arguments.name("TABLE_NAME").orElseThrow(() -> arguments.missing("TABLE_NAME")));
        Optional<Long> load = arguments.count("LOAD_ID");
        if (load.isPresent()) {
            if (arguments.text("JOB_ID").isPresent()) {
                throw SqlException.invalid("VALIDATE takes JOB_ID or LOAD_ID, not both.");
            }
            return rejectedRows(oneLoad(table, load.get()));
        }
        String job = arguments.text("JOB_ID").orElseThrow(() -> arguments.missing("JOB_ID"));
        Optional<HistoryFilter> loads = job.equalsIgnoreCase("_last")
                ? store.copyJobs().last(table, session.queryIds())
                : store.copyJobs().find(table, job);
        return rejectedRows(loads.orElseThrow(() -> SqlException.invalid("No COPY into " + table + " has the JOB_ID '"
                + job + "'. A JOB_ID is the id of a COPY statement, or '_last'.")));
    }

    ExternalTable validatePipeLoad(List<TableFunctionArgument> stated) {
        FunctionArguments arguments =
                new FunctionArguments("VALIDATE_PIPE_LOAD", stated, zone, "PIPE_NAME", "START_TIME", "END_TIME");
        QualifiedName pipe =
                existing(Pipe.class, arguments.name("PIPE_NAME").orElseThrow(() -> arguments.missing("PIPE_NAME")));
        return rejectedRows(period(arguments).of(null, pipe));
    }

    private HistoryFilter oneLoad(QualifiedName table, long id) {
        HistoryFilter filter = HistoryFilter.ALL.of(table, null).ids(id, id);
        if (!store.history().lines(filter).hasNext()) {
            throw SqlException.invalid(
                    "No load into " + table + " has the LOAD_ID " + id + ". SHOW LOADS gives each one's.");
        }
        return filter;
    }

    private ExternalTable rejectedRows(HistoryFilter loads) {
        return ResultRelation.of(RejectedRows.layout(), () -> RejectedRows.kept(store, loads, line -> true));
    }

    /**
     * Qualifies a name. The history outlives tables and pipes, so a missing object is an error only if it has no
     * history either.
     */
    private QualifiedName existing(Class<? extends Definition> kind, Name name) {
        QualifiedName qualified = Names.qualify(kind, name, session.namespace());
        HistoryFilter all =
                kind == Table.class ? HistoryFilter.ALL.of(qualified, null) : HistoryFilter.ALL.of(null, qualified);
        Definitions definitions = store.definitions().current();
        if (definitions.find(kind, qualified).isEmpty()
                && !store.history().lines(all).hasNext()) {
            Names.require(kind, qualified, null, definitions);
        }
        return qualified;
    }

    private static HistoryFilter period(FunctionArguments arguments) {
        return HistoryFilter.ALL.finished(
                arguments.timestamp("START_TIME").orElse(HistoryFilter.ALL.finishedFrom()),
                arguments.timestamp("END_TIME").orElse(HistoryFilter.ALL.finishedUntil()));
    }

    private static ResultTable<HistoryLine> addErrors(
            ResultTable<HistoryLine> layout, String character, String column) {
        return layout.error(
                        "FIRST_ERROR_MESSAGE",
                        "FIRST_ERROR_LINE_NUMBER",
                        character,
                        column,
                        line -> line.load().error())
                .number("ERROR_COUNT", line -> line.load().errorCount())
                .number("ERROR_LIMIT", line -> line.load().errorLimit());
    }

    private static ResultTable<HistoryLine> addNames(
            ResultTable<HistoryLine> layout,
            String database,
            String schema,
            String object,
            Function<HistoryLine, @Nullable String> name) {
        return layout.text(database, line -> part(name.apply(line), 0))
                .text(schema, line -> part(name.apply(line), 1))
                .text(object, line -> part(name.apply(line), 2));
    }

    private static @Nullable String part(@Nullable String qualifiedName, int index) {
        return qualifiedName == null
                ? null
                : SqlParser.parseName(qualifiedName).parts().get(index);
    }

    private static String statusInWords(HistoryLine line) {
        return switch (line.load().status()) {
            case LOADED, REPLACED -> "Loaded";
            case PARTIALLY_LOADED -> "Partially loaded";
            case LOAD_FAILED, MISSING -> "Load failed";
            case HELD, SKIPPED -> "Load skipped";
            case QUEUED, LOADING -> "Load in progress";
        };
    }
}
