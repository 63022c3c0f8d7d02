package dev.penstock.benchmarks.suites;

import dev.penstock.benchmarks.data.Folders;
import dev.penstock.benchmarks.data.Landing.Packing;
import dev.penstock.benchmarks.loaders.Daemon;
import dev.penstock.benchmarks.loaders.DuckDb;
import dev.penstock.benchmarks.loaders.Job;
import dev.penstock.benchmarks.loaders.PenstockLoader;
import dev.penstock.benchmarks.loaders.Statements;
import dev.penstock.benchmarks.suites.Suite.Measurement;
import dev.penstock.benchmarks.timing.Times;
import dev.penstock.testservers.OwnPostgres;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;

/** Whether ten times the work costs more than ten times the time, and what another catalog costs. */
public final class Scale {
    private static final int TINY_FILE = 1000;

    public static final Suite SUITE = new Suite(
            "scale",
            "| Work | First | Second | Ratio |",
            List.of(
                    new Measurement("bytes", Scale::bytes),
                    new Measurement("files", Scale::files),
                    new Measurement("pipes", Scale::pipes),
                    new Measurement("postgres", Scale::postgres)));

    private Scale() {}

    private static void bytes(Rig rig) throws Exception {
        Job small = new Job(rig.data().invoices(1, 100_000_000, Packing.GZIP));
        Job large = new Job(rig.data().invoices(1, 1_000_000_000, Packing.GZIP));
        Times.repeat(Race.WARM_UPS, () -> rig.penstock().load(small));
        print(
                "One gzip of 100 MB of CSV, and of 1 GB",
                Times.inTurns(
                        () -> rig.penstock().load(small), () -> rig.penstock().load(large)));
    }

    private static void files(Rig rig) throws Exception {
        Job few = new Job(rig.data().invoices(10_000, TINY_FILE, Packing.PLAIN));
        Job many = new Job(rig.data().invoices(100_000, TINY_FILE, Packing.PLAIN));
        PenstockLoader first = new PenstockLoader(rig.daemon(), "few");
        PenstockLoader second = new PenstockLoader(rig.daemon(), "many");
        Times.repeat(Race.WARM_UPS, () -> first.load(few));
        print(
                "Loading 10,000 files of 1 kB, and 100,000",
                Times.inTurns(() -> first.load(few), () -> second.load(many)));
        rig.requireRowsOf(many, second.fingerprint(many));
        rig.daemon().sql(Statements.createStage("one_more", rig.data().invoices(1, TINY_FILE, Packing.PLAIN)));
        print(
                "A `COPY` of one more file into each of those tables",
                Times.inTurns(
                        () -> Times.of(() ->
                                rig.daemon().sql(Statements.copy(first.table(), "@one_more", few) + " FORCE = TRUE")),
                        () -> Times.of(() -> rig.daemon()
                                .sql(Statements.copy(second.table(), "@one_more", many) + " FORCE = TRUE"))));
    }

    private static void pipes(Rig rig) throws Exception {
        List<Times> few = withPipes(rig, 100);
        List<Times> many = withPipes(rig, 1000);
        print(
                "Start with 100 pipes and their tables, and with 1,000, until each has loaded a file (one run)",
                new Times.Pair(few.get(0), many.get(0)));
        print("`CREATE TABLE` beside them", new Times.Pair(few.get(1), many.get(1)));
        print("A scrape of their metrics", new Times.Pair(few.get(2), many.get(2)));
    }

    private static List<Times> withPipes(Rig rig, int pipes) throws Exception {
        Job job = new Job(rig.data().invoices(pipes, TINY_FILE, Packing.PLAIN));
        StringBuilder setup = new StringBuilder("setup: |\n  " + Statements.createStage("landing", job.data()) + ";\n");
        for (int pipe = 0; pipe < pipes; pipe++) {
            setup.append("  %s;\n  CREATE PIPE p%d AUTO_INGEST = TRUE BACKFILL = TRUE AS %s;\n"
                    .formatted(
                            Statements.createTable("t" + pipe, job),
                            pipe,
                            Statements.copy("t" + pipe, "@landing/%06d".formatted(pipe), job)));
        }
        long start = System.nanoTime();
        try (Daemon daemon = rig.otherDaemon(setup.toString())) {
            for (int pipe = 0; pipe < pipes; pipe++) {
                daemon.awaitCommits("p" + pipe, 1);
            }
            return List.of(
                    new Times(List.of(Duration.ofNanos(System.nanoTime() - start))),
                    Race.alone(() -> Times.of(() -> daemon.sql("CREATE OR REPLACE TABLE other (id INT)"))),
                    Race.alone(() -> Times.of(daemon.process()::metrics)));
        }
    }

    private static void postgres(Rig rig) throws Exception {
        try (OwnPostgres postgres = new OwnPostgres(Files.createTempDirectory(rig.work(), "postgres"));
                Daemon daemon = rig.otherDaemon(postgres.server().newCatalog("30s") + "warehouse: {url: "
                        + DuckDb.literal(
                                Folders.fresh(rig.work().resolve("warehouse")).toUri()) + "}\n")) {
            PenstockLoader onPostgres = new PenstockLoader(daemon, "loaded");
            compareCatalogs(
                    rig, onPostgres, "200 MB in 8 files", new Job(rig.data().invoices()));
            compareCatalogs(
                    rig,
                    onPostgres,
                    "5,000 files of 100 rows",
                    new Job(rig.data().invoices(5000, 10_000, Packing.PLAIN)));
        }
    }

    private static void compareCatalogs(Rig rig, PenstockLoader onPostgres, String what, Job job) throws Exception {
        Times.repeat(Race.WARM_UPS, () -> rig.penstock().load(job).plus(onPostgres.load(job)));
        print(
                what + ", on SQLite and on PostgreSQL",
                Times.inTurns(() -> rig.penstock().load(job), () -> onPostgres.load(job)));
        rig.requireRowsOf(job, onPostgres.fingerprint(job));
    }

    private static void print(String what, Times.Pair times) {
        Rig.print(
                "%s | %,.0f ms | %,.0f ms | %.1f",
                what, times.ours().seconds() * 1e3, times.theirs().seconds() * 1e3, times.ratio());
    }
}
