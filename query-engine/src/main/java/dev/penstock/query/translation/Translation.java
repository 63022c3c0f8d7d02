package dev.penstock.query.translation;

import dev.penstock.query.codegen.QuerySymbols;
import dev.penstock.query.codegen.SqlWriter;
import dev.penstock.query.external.ExternalTable;
import dev.penstock.query.rows.ResultColumn;
import dev.penstock.query.scan.ExternalScan;
import dev.penstock.query.scan.RowSource;
import dev.penstock.query.scan.Scan;
import dev.penstock.sql.tree.Query;
import dev.penstock.sql.tree.Relation;
import dev.penstock.sql.tree.SqlException;
import dev.penstock.store.definitions.QualifiedName;
import dev.penstock.store.transactions.TableSource;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The state that the parts of one query's translation share: its scans and its symbols. */
final class Translation {
    private static final int MAX_VIEW_DEPTH = 20;

    /** These two are a view's own while its query is translated. */
    private Environment environment;

    private Record statement;
    private int viewDepth;
    private final QuerySymbols symbols = new QuerySymbols();
    private final List<ExternalScan> externalScans = new ArrayList<>();
    private final List<Scan> scans = new ArrayList<>();

    Translation(Environment environment, Record statement) {
        this.environment = environment;
        this.statement = statement;
    }

    Environment environment() {
        return environment;
    }

    ZoneId zone() {
        return environment.zone();
    }

    QuerySymbols symbols() {
        return symbols;
    }

    /** A writer for terms of which no part has been computed by an earlier step. */
    SqlWriter writer() {
        return new SqlWriter(symbols, Map.of());
    }

    String uniqueName(String stem) {
        return symbols.uniqueName(stem);
    }

    /** Translates a view's query, whose names mean what they do in the view's schema. */
    Output inView(QualifiedName view, Query query, Supplier<Output> translator) {
        if (viewDepth == MAX_VIEW_DEPTH) {
            throw SqlException.invalid("Views are nested deeper than the limit of " + MAX_VIEW_DEPTH + " levels.");
        }
        Environment outerEnvironment = environment;
        Record outerStatement = statement;
        environment = environment.inside(view);
        statement = query;
        viewDepth++;
        try {
            return translator.get();
        } finally {
            viewDepth--;
            environment = outerEnvironment;
            statement = outerStatement;
        }
    }

    int highestPosition() {
        return Positions.highest(statement);
    }

    boolean selectsEveryField(Relation.Stage stage) {
        return Positions.selectsEveryField(statement, stage);
    }

    Output scan(ExternalTable table) {
        ExternalScan scan = new ExternalScan(table);
        externalScans.add(scan);
        return new Output(scan.rowsSql(), scan.columns());
    }

    Scan scan(TableSource table, List<RowSource> sources) {
        Scan scan = new Scan(table, sources);
        scans.add(scan);
        return scan;
    }

    /** Ends the translation. The query is the one that was translated, if the statement is one. */
    Plan finish(String sql, List<ResultColumn> columns, @Nullable Query query) {
        return new Plan(sql, columns, scans, externalScans, symbols.kernels(), query, null);
    }
}
