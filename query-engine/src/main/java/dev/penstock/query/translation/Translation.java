package dev.penstock.query.translation;

import dev.penstock.copy.binding.Names;
import dev.penstock.query.scan.Scan;
import dev.penstock.query.terms.Term;
import dev.penstock.sql.tree.Name;
import dev.penstock.store.definitions.Definitions;
import dev.penstock.store.definitions.Namespace;
import dev.penstock.store.definitions.Table;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** What the parts of one query's translation share. */
final class Translation {
    private static final long MAX_SPELT_CHARACTERS = 128 << 20;

    private final Definitions definitions;
    private final Namespace namespace;
    private final Instant now;
    private final List<Scan> scans = new ArrayList<>();
    private int names;
    private long speltCharacters;

    Translation(Definitions definitions, Namespace namespace, Instant now) {
        this.definitions = definitions;
        this.namespace = namespace;
        this.now = now;
    }

    Instant now() {
        return now;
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

    Scan scan(Name table) {
        Scan scan = new Scan(Names.resolve(Table.class, table, namespace, definitions));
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
