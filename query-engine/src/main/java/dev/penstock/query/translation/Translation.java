package dev.penstock.query.translation;

import dev.penstock.expressions.names.Names;
import dev.penstock.query.external.ExternalTable;
import dev.penstock.query.scan.ExternalScan;
import dev.penstock.query.scan.RowSource;
import dev.penstock.query.scan.Scan;
import dev.penstock.query.terms.Term;
import dev.penstock.sql.tree.Name;
import dev.penstock.sql.tree.Relation;
import dev.penstock.store.definitions.Table;
import java.util.ArrayList;
import java.util.List;

/** What the parts of one query's translation share. */
final class Translation {
    private static final long MAX_SPELT_CHARACTERS = 128 << 20;

    private final Environment environment;
    private final Record statement;
    private final List<ExternalScan> externalScans = new ArrayList<>();
    private final List<Scan> scans = new ArrayList<>();
    private int names;
    private long speltCharacters;

    Translation(Environment environment, Record statement) {
        this.environment = environment;
        this.statement = statement;
    }

    Environment environment() {
        return environment;
    }

    int highestPosition() {
        return Positions.highest(statement);
    }

    boolean selectsEveryField(Relation.Stage stage) {
        return Positions.selectsEveryField(statement, stage);
    }

    List<ExternalScan> externalScans() {
        return externalScans;
    }

    List<Scan> scans() {
        return scans;
    }

    /** Counts a term towards the bound on the work of one translation. */
    Term charge(Term term) {
        speltCharacters += term.sql().length();
        if (speltCharacters > MAX_SPELT_CHARACTERS) {
            throw Term.tooComplex();
        }
        return term;
    }

    Output scan(ExternalTable table) {
        ExternalScan scan = new ExternalScan(table);
        externalScans.add(scan);
        return new Output(scan.rowsSql(), scan.columns());
    }

    Scan scan(Name table, List<RowSource> sources) {
        Scan scan = new Scan(
                Names.resolve(Table.class, table, environment.namespace(), environment.definitions()), sources);
        scans.add(scan);
        return scan;
    }

    /**
     * A quoted name that nothing else in the query has. DuckDB ignores case and has scoping rules of its own, so it is
     * never left to resolve a name. The stem is there for its error messages.
     */
    String uniqueName(String stem) {
        return Term.quoteName(stem + "#" + ++names);
    }
}
