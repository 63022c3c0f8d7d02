package dev.penstock.store.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.store.columns.TextColumn;
import dev.penstock.store.definitions.Namespace;
import dev.penstock.store.definitions.QualifiedName;
import dev.penstock.store.definitions.Table;
import dev.penstock.store.location.DataFolder;
import dev.penstock.store.location.WarehouseRoot;
import dev.penstock.store.segments.ArrowLibrary;
import dev.penstock.store.segments.Segment;
import dev.penstock.store.tables.ReadOnlyStore;
import dev.penstock.store.tables.TableStore;
import dev.penstock.store.verify.Verifier;
import dev.penstock.store.versions.FileRun;
import dev.penstock.store.versions.Snapshot;
import dev.penstock.store.versions.TableSegment;
import dev.penstock.store.versions.VisibleRows;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.flywaydb.core.api.FlywayException;
import org.jdbi.v3.core.Jdbi;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Migrates a store that release be39906 wrote. The script beside it says what it holds. */
class ReleasedStoreTest {
    private static final QualifiedName TABLE = Namespace.DEFAULT.schemaName().child("T");

    @TempDir
    Path folder;

    /** Each run is cut off one statement later than the one before, until one gets through. */
    @ParameterizedTest
    @EnumSource
    void itOpensWholeAfterItsMigrationWasCutOffAtEveryStatement(Dialect dialect) throws IOException {
        try (FileSystem zip = FileSystems.newFileSystem(Path.of("src/test/resources/released/be39906.zip"));
                Stream<Path> files = Files.walk(zip.getPath("/"))) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                Path copy = folder.resolve(file.toString().substring(1));
                Files.createDirectories(copy.getParent());
                Files.copy(file, copy);
            }
        }
        DataSource database = dialect == Dialect.SQLITE ? MigrationTest.sqlite(folder) : movedToPostgresql();

        int cuts = 0;
        while (!migrates(dialect, database, cuts)) {
            cuts++;
        }
        assertThat(cuts).isGreaterThan(20);

        Catalog catalog = new Catalog(dialect, database);
        WarehouseRoot root = WarehouseRoot.in(folder);
        try (TableStore store = new TableStore(catalog, root.segments())) {
            List<String> faults = new ArrayList<>();
            Verifier.verify(new ReadOnlyStore(catalog, root), faults::add);
            assertThat(faults).isEmpty();
            List<String> rows =
                    List.of("bob a.csv", "cy a.csv", "fay c.csv", "gu c.csv", "dee b.csv", "eve b.csv", "hal null");
            assertThat(namesWithFiles(store)).isEqualTo(rows);

            List<Object> addedColumn = new ArrayList<>();
            for (Segment file : store.rewriter().filesToShow(TABLE, Duration.ZERO)) {
                addedColumn.addAll(
                        ArrowLibrary.read(DataFolder.tablesFolder(folder).resolve(file.key()))
                                .columns()
                                .get(2));
            }
            assertThat(addedColumn)
                    .as("as Arrow's own reader sees it")
                    .hasSameSizeAs(rows)
                    .containsOnly("old");
            store.cleaner().cleanUp();
            assertThat(namesWithFiles(store))
                    .as("once rewritten with the added column")
                    .isEqualTo(rows);
            assertThat(store.cleaner().retiredBytes()).isZero();
        }
    }

    /** Copies the catalog row by row into the same schema, as that release's {@code penstock move} does. */
    private DataSource movedToPostgresql() {
        DataSource target = MigrationTest.postgresql();
        MigrationTest.catalogOfVersion(6, Dialect.POSTGRESQL, target)
                .useTransaction(into -> Jdbi.create(MigrationTest.sqlite(folder))
                        .useHandle(from -> new CatalogCopier(from, into).copy()));
        return target;
    }

    /** Migrates over connections that are dropped, with no commit or rollback, at the statement after so many. */
    private static boolean migrates(Dialect dialect, DataSource database, int statements) {
        AtomicInteger left = new AtomicInteger(statements);
        DataSource dying = intercept(
                DataSource.class,
                database,
                (getter, connection) -> connection instanceof Connection real
                        ? intercept(Connection.class, real, (method, statement) -> {
                            if (method.equals("createStatement")
                                    && !real.getAutoCommit()
                                    && left.decrementAndGet() < 0) {
                                real.close();
                            }
                            return statement;
                        })
                        : connection);
        try {
            Migrations.apply(dialect, dying);
            return true;
        } catch (FlywayException cutOff) {
            return false;
        }
    }

    private interface AfterCall {
        Object resultOf(String method, Object result) throws SQLException;
    }

    private static <T> T intercept(Class<T> type, T real, AfterCall after) {
        return type.cast(Proxy.newProxyInstance(
                ReleasedStoreTest.class.getClassLoader(), new Class<?>[] {type}, (self, method, arguments) -> {
                    try {
                        return after.resultOf(method.getName(), method.invoke(real, arguments));
                    } catch (InvocationTargetException e) {
                        throw e.getCause();
                    }
                }));
    }

    private static List<String> namesWithFiles(TableStore store) throws IOException {
        List<String> rows = new ArrayList<>();
        try (Snapshot snapshot = store.versions().snapshot(List.of(TABLE))) {
            Table table = snapshot.definitions().find(Table.class, TABLE).orElseThrow();
            for (TableSegment segment : snapshot.segments(table)) {
                TextColumn names = (TextColumn) new VisibleRows(store.warehouse(), segment, table.columns())
                        .next()
                        .column(1);
                int row = 0;
                for (FileRun run : store.versions().files(segment)) {
                    for (; row < run.endRow(); row++) {
                        rows.add(names.getString(row) + " "
                                + String.valueOf(run.location()).replaceAll(".*/", ""));
                    }
                }
            }
        }
        return rows;
    }
}
