package dev.penstock.benchmarks.suites;

import dev.penstock.benchmarks.data.Folders;
import dev.penstock.benchmarks.data.Landing.Packing;
import dev.penstock.benchmarks.loaders.Daemon;
import dev.penstock.benchmarks.loaders.Job;
import dev.penstock.benchmarks.loaders.PenstockLoader;
import dev.penstock.benchmarks.loaders.ScriptedLoader;
import dev.penstock.benchmarks.servers.Certificate;
import dev.penstock.benchmarks.servers.ThrottledS3;
import dev.penstock.benchmarks.suites.Suite.Measurement;
import dev.penstock.benchmarks.timing.Times;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.Callable;

/** Bulk loads from a server with the latency and the per-connection rate of S3, against a folder and against pyarrow. */
public final class RemoteLoads {
    public static final Suite SUITE = new Suite(
            "remote",
            "| From a throttled S3 | Penstock, MB/s | Of a folder's rate | pyarrow, MB/s | Ratio |",
            List.of(
                    of("remote-file", "CSV, 1 file", data -> new Job(data.trips(1, DataSets.LARGE, Packing.PLAIN))),
                    of(
                            "remote-gzip",
                            "Gzipped CSV, 8 files",
                            data -> new Job(data.trips(DataSets.PARTS, DataSets.LARGE / DataSets.PARTS, Packing.GZIP))),
                    of("remote-parquet", "Parquet, 8 files", data -> new Job(data.parquet(data.trips())))));

    private RemoteLoads() {}

    private static Measurement of(String name, String description, Race.JobMaker maker) {
        return new Measurement(name, rig -> {
            Job job = maker.make(rig.data());
            Certificate certificate =
                    Certificate.createIn(Folders.fresh(rig.work().resolve("tls")));
            try (Daemon daemon = rig.otherDaemon("", certificate.javaOptions());
                    ThrottledS3 plain = ThrottledS3.plain(rig.data().root());
                    ThrottledS3 secure = ThrottledS3.withTls(rig.data().root(), certificate.serverContext())) {
                run(rig, daemon, description, job, plain, certificate);
                run(rig, daemon, description + ", with TLS", job, secure, certificate);
            }
        });
    }

    private static void run(
            Rig rig, Daemon daemon, String description, Job job, ThrottledS3 server, Certificate certificate)
            throws Exception {
        String stage = server.endpoint().getScheme();
        daemon.sql(
                "CREATE STAGE %s URL = 's3://%s/%s/' ENDPOINT = '%s' REGION = 'us-east-1' CREDENTIALS = (AWS_KEY_ID = 'key' AWS_SECRET_KEY = 'secret')"
                        .formatted(
                                stage,
                                ThrottledS3.BUCKET,
                                server.keyOf(job.data().folder()),
                                server.endpoint()));
        PenstockLoader loader = new PenstockLoader(daemon, "from_" + stage);
        Callable<Duration> remote = () -> loader.loadFrom("@" + stage, job);
        ScriptedLoader peer = fasterPyarrow(rig, job, server, certificate);
        Times.repeat(Race.WARM_UPS, () -> loader.load(job).plus(remote.call()));

        List<Duration> fromFolder = new ArrayList<>();
        Times.Pair times = Times.inTurns(remote, () -> {
            fromFolder.add(loader.load(job));
            loader.dropTable();
            return peer.load(job, server, certificate);
        });
        Rig.requireSame("The tables", loader.fingerprint(job), peer.fingerprint(job));
        loader.dropTable();
        double megabytes = job.data().textBytes() / 1e6;
        Rig.print(
                "%s | %s | %.2f | %s | %.2fx",
                description,
                times.ours().rate(megabytes),
                new Times(fromFolder).seconds() / times.ours().seconds(),
                times.theirs().rate(megabytes),
                times.ratio());
    }

    private static ScriptedLoader fasterPyarrow(Rig rig, Job job, ThrottledS3 server, Certificate certificate)
            throws Exception {
        record Heat(ScriptedLoader peer, Duration best) {}
        List<Heat> heats = new ArrayList<>();
        for (ScriptedLoader peer : rig.peers().pyarrows()) {
            heats.add(new Heat(
                    peer,
                    Times.repeat(2, () -> peer.load(job, server, certificate)).percentile(0)));
        }
        return heats.stream()
                .min(Comparator.comparing(Heat::best))
                .orElseThrow()
                .peer();
    }
}
