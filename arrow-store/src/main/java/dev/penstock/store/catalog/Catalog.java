package dev.penstock.store.catalog;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.pool.HikariPool.PoolInitializationException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import javax.sql.DataSource;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.FlywayException;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.jdbi.v3.core.JdbiException;
import org.jdbi.v3.core.argument.AbstractArgumentFactory;
import org.jdbi.v3.core.argument.Argument;
import org.jdbi.v3.core.config.ConfigRegistry;
import org.postgresql.ds.PGSimpleDataSource;

/** The transactional database that says what exists. Every failure is a {@link StoreException}. */
public final class Catalog implements AutoCloseable {
    private static final int SCHEMA_VERSION = 5;
    private static final int READERS = 8;
    private static final int KEYS_PER_LOOKUP = 512;
    private static final String DEADLOCK = "40P01";

    private final Dialect dialect;
    private final HikariDataSource readPool;
    private final HikariDataSource writePool;
    private final Jdbi reader;
    private final GroupWriter writer;

    public Catalog(Dialect dialect, DataSource source) {
        this(migrated(dialect, source), dialect);
    }

    private Catalog(DataSource source, Dialect dialect) {
        this.dialect = dialect;
        this.readPool = pool("catalog-read", source, READERS, dialect == Dialect.POSTGRESQL);
        this.writePool = pool("catalog-write", source, 1, false);
        this.reader = jdbi(readPool);
        this.writer = new GroupWriter(jdbi(writePool));
    }

    public static Catalog sqlite(Path file) {
        return new Catalog(Dialect.SQLITE, SqliteFile.forWriting(file));
    }

    /** Opens a catalog that exists, for reading. It is not migrated, so its schema may be an earlier release's. */
    public static Catalog sqliteReadOnly(Path file) {
        Catalog catalog;
        try {
            catalog = new Catalog(SqliteFile.forReading(file), Dialect.SQLITE);
        } catch (PoolInitializationException e) {
            throw failure("opened", e);
        }
        try {
            refuseNewer(catalog.schemaVersion());
            return catalog;
        } catch (StoreException e) {
            catalog.close();
            throw e;
        }
    }

    public static Catalog postgresql(String url, String user, String password) {
        PGSimpleDataSource source = new PGSimpleDataSource();
        try {
            source.setUrl(url);
        } catch (IllegalArgumentException e) {
            // The driver's message repeats the URL, which may hold a password.
            throw new StoreException("The catalog's URL must have the form jdbc:postgresql://host:port/database.");
        }
        if (source.getReWriteBatchedInserts()) {
            throw new StoreException(
                    "Take reWriteBatchedInserts out of the catalog's URL: it hides which rows changed.");
        }
        source.setUser(user);
        source.setPassword(password);
        return new Catalog(Dialect.POSTGRESQL, source);
    }

    public Dialect dialect() {
        return dialect;
    }

    /** Runs queries that all see the same moment. */
    public <T> T read(Function<Handle, T> queries) {
        try {
            return reader.inTransaction(queries::apply);
        } catch (JdbiException e) {
            throw failure("read", e);
        }
    }

    /**
     * Runs the work as a whole or not at all, and returns once it is on disk. If this throws, either may be so. Work
     * that was undone to end a deadlock with another node runs again.
     */
    public <T> T write(Function<Handle, T> work) {
        while (true) {
            try {
                return writer.write(work);
            } catch (JdbiException e) {
                if (!(e.getCause() instanceof SQLException cause && DEADLOCK.equals(cause.getSQLState()))) {
                    throw failure("written", e);
                }
            }
        }
    }

    /** Runs statements outside any transaction, while no other write of this process runs. */
    public <T> T alone(Function<Handle, T> work) {
        try {
            return writer.alone(work);
        } catch (JdbiException e) {
            throw failure("written", e);
        }
    }

    /** Refuses a catalog that was opened for reading, and has yet to be migrated. */
    public void requireCurrentSchema() {
        if (schemaVersion() < SCHEMA_VERSION) {
            throw new StoreException(
                    "The catalog is an earlier release's. Start this release on it once, which brings it up to date.");
        }
    }

    /** The first flaw in the database's own structure. PostgreSQL has checks of its own, which are its admin's to run. */
    public Optional<String> findDamage() {
        return dialect == Dialect.SQLITE
                ? read(handle -> handle.select("PRAGMA integrity_check(1)")
                                .mapTo(String.class)
                                .findFirst())
                        .filter(verdict -> !verdict.equals("ok"))
                        .map(verdict -> verdict.replace('\n', ' '))
                : Optional.empty();
    }

    /**
     * Splits keys into lists that are short enough for an {@code IN} clause. Each length makes another statement for Jdbi
     * to parse and keep, so a list repeats its last key up to a power of two.
     */
    public static <T> List<List<T>> inLookups(List<T> keys) {
        List<List<T>> lookups = new ArrayList<>();
        for (int first = 0; first < keys.size(); first += KEYS_PER_LOOKUP) {
            List<T> lookup = new ArrayList<>(keys.subList(first, Math.min(first + KEYS_PER_LOOKUP, keys.size())));
            while (Integer.bitCount(lookup.size()) > 1) {
                lookup.add(keys.get(keys.size() - 1));
            }
            lookups.add(lookup);
        }
        return lookups;
    }

    @Override
    public void close() {
        readPool.close();
        writePool.close();
    }

    private int schemaVersion() {
        return read(
                handle -> handle.select("SELECT coalesce(max(CAST(version AS INTEGER)), 0) FROM flyway_schema_history")
                        .mapTo(int.class)
                        .one());
    }

    private static DataSource migrated(Dialect dialect, DataSource source) {
        String found;
        try {
            found = Flyway.configure()
                    .dataSource(source)
                    .locations("classpath:dev/penstock/store/migrations")
                    .placeholders(dialect.migrationPlaceholders())
                    .load()
                    .migrate()
                    .initialSchemaVersion;
        } catch (FlywayException e) {
            throw failure("opened", e);
        }
        refuseNewer(found == null ? 0 : Integer.parseInt(found));
        return source;
    }

    private static void refuseNewer(int version) {
        if (version > SCHEMA_VERSION) {
            throw StoreException.newerFormat("The catalog", version, SCHEMA_VERSION);
        }
    }

    /** PostgreSQL refuses a NUL, which any text that comes from a file or a message may hold. */
    private static Jdbi jdbi(DataSource pool) {
        return Jdbi.create(pool).registerArgument(new AbstractArgumentFactory<String>(Types.VARCHAR) {
            @Override
            protected Argument build(String text, ConfigRegistry config) {
                return (position, statement, context) -> statement.setString(position, text.replace('\0', '\uFFFD'));
            }
        });
    }

    private static HikariDataSource pool(String name, DataSource source, int size, boolean repeatableRead) {
        HikariConfig config = new HikariConfig();
        config.setPoolName(name);
        config.setDataSource(source);
        config.setMaximumPoolSize(size);
        config.setMinimumIdle(1);
        if (repeatableRead) {
            config.setTransactionIsolation("TRANSACTION_REPEATABLE_READ");
        }
        return new HikariDataSource(config);
    }

    private static StoreException failure(String verb, Exception error) {
        // The wrappers' own messages repeat the statement and its arguments.
        Throwable cause = error;
        while (!(cause instanceof SQLException) && cause.getCause() != null) {
            cause = cause.getCause();
        }
        String remedy =
                SqliteFile.meansDamage(cause) ? ". The catalog is damaged. Restore the data folder from a backup." : "";
        return new StoreException("The catalog cannot be " + verb + ": " + cause.getMessage() + remedy, cause);
    }
}
