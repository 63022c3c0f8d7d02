package dev.penstock.store.catalog;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.sql.Statement;
import javax.sql.DataSource;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteConnection;
import org.sqlite.SQLiteDataSource;
import org.sqlite.SQLiteErrorCode;
import org.sqlite.SQLiteException;
import org.sqlite.core.DB;

/**
 * Opens and copies a catalog on SQLite. Only SQLite itself may open the file: on POSIX, closing any other channel to it
 * would drop SQLite's locks.
 */
public final class SqliteFile {
    /** A commit of a thousand files touches more pages than the 2 MB that SQLite keeps by default. */
    static final String START_WRITER = "PRAGMA cache_size = -16000";

    private static final int BUSY_MILLIS = 30_000;

    private SqliteFile() {}

    static DataSource forWriting(Path file) {
        SQLiteConfig config = new SQLiteConfig();
        config.setJournalMode(SQLiteConfig.JournalMode.WAL);
        config.setSynchronous(SQLiteConfig.SynchronousMode.FULL);
        config.setGetGeneratedKeys(false);

        SQLiteDataSource source = new SQLiteDataSource(config) {
            /** On macOS, a plain fsync leaves the data in the drive's cache. The driver has no setting for this pragma. */
            @Override
            public SQLiteConnection getConnection(@Nullable String user, @Nullable String password)
                    throws SQLException {
                SQLiteConnection connection = super.getConnection(user, password);
                try (Statement statement = connection.createStatement()) {
                    statement.execute("PRAGMA fullfsync = ON");
                } catch (SQLException e) {
                    connection.close();
                    throw e;
                }
                return connection;
            }
        };
        return pointAt(source, file.toUri().toString());
    }

    /** Works whether or not a daemon has the file open, and leaves the folder as it found it. */
    static DataSource forReading(Path file) {
        String access;
        if (Files.exists(file.resolveSibling(file.getFileName() + "-wal"))) {
            access = "mode=ro";
        } else if (Files.isWritable(file) && Files.isWritable(file.resolveSibling("."))) {
            // Reading makes a log, which a read-only connection could not take away again.
            access = "mode=rw";
        } else {
            access = "immutable=1";
        }
        return pointAt(new SQLiteDataSource(), file.toUri() + "?" + access);
    }

    /** Copies the catalog, as the transaction sees it, into an empty file. */
    public static void copy(Handle transaction, Path target) throws IOException {
        try {
            DB database =
                    transaction.getConnection().unwrap(SQLiteConnection.class).getDatabase();
            int outcome = database.backup("main", target.toString(), null);
            if (outcome != SQLiteErrorCode.SQLITE_OK.code) {
                throw new IOException(SQLiteErrorCode.getErrorCode(outcome).message);
            }
        } catch (SQLException e) {
            throw new IOException(e.getMessage(), e);
        }
    }

    static boolean meansDamage(Throwable failure) {
        return failure instanceof SQLiteException sqlite
                && (sqlite.getErrorCode() == SQLiteErrorCode.SQLITE_CORRUPT.code
                        || sqlite.getErrorCode() == SQLiteErrorCode.SQLITE_NOTADB.code);
    }

    private static DataSource pointAt(SQLiteDataSource source, String uri) {
        source.getConfig().setBusyTimeout(BUSY_MILLIS);
        source.setUrl("jdbc:sqlite:" + uri);
        return source;
    }
}
