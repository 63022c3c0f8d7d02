package dev.penstock.service.statements;

import dev.penstock.service.statements.session.Session;
import dev.penstock.sql.tree.Persistence;
import dev.penstock.sql.tree.SqlException;
import dev.penstock.sql.tree.Statement;
import dev.penstock.store.definitions.TemporaryNames;
import dev.penstock.store.tables.TableStore;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Ties a session to its temporary objects: tells it their names, and drops them when it ends. */
record SessionTemporaries(TableStore store, Session session) {
    private static final Logger LOG = LoggerFactory.getLogger(SessionTemporaries.class);

    /** Gives the session a key before it creates its first temporary object. */
    void prepareFor(Statement statement) {
        if (statement instanceof Statement.Creation create && create.persistence() == Persistence.TEMPORARY) {
            if (!session.isKept()) {
                throw SqlException.invalid(
                        "A TEMPORARY object ends with its session, and this one ends with the statement. Use a driver or penstock sql, or leave the word out and DROP "
                                + create.name() + " afterwards.",
                        create.name().position());
            }
            synchronized (session) {
                if (session.namespace().temporaries().session() == null) {
                    String key = store.temporaries().open();
                    session.see(new TemporaryNames(key, Set.of(), true));
                    session.onClose(() -> drop(key));
                }
            }
        }
        refresh();
    }

    /** Reads the names again, since this session's statement, or another's DROP SCHEMA, may have changed them. */
    void refresh() {
        String key = session.namespace().temporaries().session();
        if (key != null) {
            synchronized (session) {
                session.see(TemporaryNames.of(key, store.definitions().current()));
            }
        }
    }

    private void drop(String key) {
        try {
            store.temporaries().close(key);
        } catch (RuntimeException e) {
            LOG.warn("The temporary objects of an ended session will be dropped later. {}", e.getMessage());
        }
    }
}
