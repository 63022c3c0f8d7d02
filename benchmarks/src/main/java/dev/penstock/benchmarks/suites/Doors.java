package dev.penstock.benchmarks.suites;

import dev.penstock.benchmarks.data.Landing.Packing;
import dev.penstock.benchmarks.loaders.Daemon;
import dev.penstock.benchmarks.loaders.DuckDb;
import dev.penstock.benchmarks.loaders.Job;
import dev.penstock.benchmarks.loaders.Statements;
import dev.penstock.benchmarks.suites.Suite.Measurement;
import dev.penstock.benchmarks.timing.Times;
import java.io.InputStream;
import java.io.OutputStream;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/** The other ways in and out: the REST API, Snowflake's JDBC driver, PUT, and large results. */
public final class Doors {
    private static final int BOUND_ROWS = 50_000;

    public static final Suite SUITE = new Suite(
            "doors",
            "| Way | Per second |",
            List.of(
                    new Measurement("rest", Doors::rest),
                    new Measurement("driver", Doors::driver),
                    new Measurement("put", Doors::put),
                    new Measurement("results", Doors::results)));

    private Doors() {}

    private record Named(String path, long size) {}

    private record Submission(List<Named> files) {}

    private record Request(String statement) {}

    private static void rest(Rig rig) throws Exception {
        Job large = new Job(rig.data().invoices());
        Rig.print(
                "`insertFiles`, 8 files, to the commit | %s MB",
                submit(rig, "large", large).rate(large.data().textBytes() / 1e6));
        Job small = new Job(rig.data().invoices(5000, 10_000, Packing.PLAIN));
        Rig.print(
                "`insertFiles`, 5,000 files of 100 rows, to the commit | %s files",
                submit(rig, "small", small).rate(5000));
    }

    private static Times submit(Rig rig, String stage, Job job) throws Exception {
        Daemon daemon = rig.daemon();
        List<Named> files = job.data().files().stream()
                .map(file -> new Named(
                        String.valueOf(file.getFileName()), file.toFile().length()))
                .toList();
        daemon.sql(Statements.createStage(stage, job.data()));
        AtomicInteger runs = new AtomicInteger();
        Times times = Race.alone(() -> {
            String name = stage + runs.incrementAndGet();
            daemon.sql(Statements.createTable(name, job));
            daemon.sql("CREATE PIPE " + name + " AS " + Statements.copy(name, "@" + stage, job));
            return Times.of(() -> {
                daemon.post(
                                "/v1/data/pipes/MAIN.PUBLIC." + name + "/insertFiles",
                                new Submission(files),
                                "application/json")
                        .close();
                daemon.awaitCommits(name, files.size());
            });
        });
        rig.requireRowsOf(job, daemon.fingerprint(stage + runs.get(), job));
        return times;
    }

    private static void driver(Rig rig) throws Exception {
        Job job = new Job(rig.data().invoices());
        try (Connection connection = rig.daemon().connect();
                Statement sql = connection.createStatement()) {
            sql.execute(Statements.createStage("driven", job.data()));
            sql.execute(Statements.createTable("copied", job));
            Times copies = Race.alone(() -> {
                sql.execute("TRUNCATE TABLE copied");
                return Times.of(() -> sql.execute(Statements.copy("copied", "@driven", job)));
            });
            rig.requireRowsOf(job, rig.daemon().fingerprint("copied", job));
            Rig.print(
                    "`COPY` of 8 files by the JDBC driver | %s MB",
                    copies.rate(job.data().textBytes() / 1e6));

            Times batches = Race.alone(() -> {
                sql.execute("CREATE OR REPLACE TABLE bound (id BIGINT, name VARCHAR, weight DOUBLE)");
                return Times.of(() -> insertBatch(connection));
            });
            Rig.requireSame(
                    "The counts",
                    rig.daemon()
                            .sql("SELECT COUNT(DISTINCT name) FROM bound")
                            .get(0)
                            .number(0),
                    (long) BOUND_ROWS);
            Rig.print("A JDBC batch of 50,000 `INSERT`s of 3 values | %s rows", batches.rate(BOUND_ROWS));
        }
    }

    private static void insertBatch(Connection connection) throws SQLException {
        try (PreparedStatement insert = connection.prepareStatement("INSERT INTO bound VALUES (?, ?, ?)")) {
            for (int row = 0; row < BOUND_ROWS; row++) {
                insert.setLong(1, row);
                insert.setString(2, "Item " + row);
                insert.setDouble(3, row / 8.0);
                insert.addBatch();
            }
            insert.executeBatch();
        }
    }

    private static void put(Rig rig) throws Exception {
        Job job = new Job(rig.data().invoices(DataSets.PARTS, 4_000_000, Packing.PLAIN));
        try (Connection connection = rig.daemon().connect();
                Statement sql = connection.createStatement()) {
            for (String compress : List.of("FALSE", "TRUE")) {
                String table = "uploaded_" + compress;
                sql.execute(Statements.createTable(table, job));
                String put = "PUT " + DuckDb.literal(job.data().folder().toUri() + "*") + " @%" + table
                        + " OVERWRITE = TRUE AUTO_COMPRESS = " + compress;
                Times times = Race.alone(() -> Times.of(() -> sql.execute(put)));
                sql.execute(Statements.copy(table, "@%" + table, job));
                rig.requireRowsOf(job, rig.daemon().fingerprint(table, job));
                Rig.print(
                        "`PUT` of 32 MB by the JDBC driver, `AUTO_COMPRESS = %s` | %s MB",
                        compress, times.rate(job.data().textBytes() / 1e6));
            }
        }
    }

    private static void results(Rig rig) throws Exception {
        Job job = new Job(rig.data().invoices(1, 100_000_000, Packing.PLAIN));
        rig.penstock().load(job);
        long rows = job.data().rows();
        String query = "SELECT * FROM " + rig.penstock().table();
        Times arrow = Race.alone(() -> Times.of(() -> {
            try (InputStream stream = rig.daemon()
                    .post("/api/v2/statements", new Request(query), "application/vnd.apache.arrow.stream")) {
                stream.transferTo(OutputStream.nullOutputStream());
            }
        }));
        Rig.print("A result of %,d rows of 9 columns, received as Arrow | %s rows", rows, arrow.rate((double) rows));
        try (Connection connection = rig.daemon().connect()) {
            Rig.print(
                    "The same, each value read from the JDBC driver | %s rows",
                    Race.alone(() -> Times.of(() -> readAll(connection, query, rows)))
                            .rate((double) rows));
        }
    }

    private static void readAll(Connection connection, String query, long rows) throws SQLException {
        try (Statement sql = connection.createStatement();
                ResultSet result = sql.executeQuery(query)) {
            int columns = result.getMetaData().getColumnCount();
            long values = 0;
            while (result.next()) {
                for (int column = 1; column <= columns; column++) {
                    values += result.getObject(column) == null ? 0 : 1;
                }
            }
            Rig.requireSame("The counts of values", values, rows * columns);
        }
    }
}
