package dev.penstock.benchmarks.suites;

import dev.penstock.benchmarks.loaders.Job;
import dev.penstock.benchmarks.loaders.PenstockLoader;
import dev.penstock.benchmarks.suites.Suite.Measurement;
import dev.penstock.benchmarks.timing.Times;
import dev.penstock.testservers.Cloud;
import dev.penstock.testservers.S3Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import software.amazon.awssdk.services.s3.S3Client;

/** Loads of small files from the S3 test server, which shares the cores with the daemon. */
public final class Buckets {
    private static final int SMALL_FILES = 5000;
    private static final Duration DISTANCE = Duration.ofMillis(30);
    private static final int BARE_THREADS = 128;

    public static final Suite SUITE = new Suite(
            "s3", "| From S3 | Penstock | Against | Ratio |", List.of(new Measurement("s3-small", Buckets::small)));

    private Buckets() {}

    private static void small(Rig rig) throws Exception {
        Job job = new Job(rig.data().smallFiles(SMALL_FILES));
        PenstockLoader loader = rig.penstock();
        ExecutorService threads = Executors.newFixedThreadPool(BARE_THREADS);
        try (Cloud cloud = new Cloud();
                S3Client client = S3Server.newClient(cloud.s3Proxy().endpoint())) {
            List<Callable<?>> gets = upload(rig, cloud, job).stream()
                    .<Callable<?>>map(key -> () -> client.getObjectAsBytes(
                            request -> request.bucket(cloud.bucket()).key(key)))
                    .toList();
            Callable<Duration> bare = () -> Times.of(() -> {
                for (Future<?> get :
                        gets.stream().<Future<?>>map(threads::submit).toList()) {
                    get.get();
                }
            });
            loader.load(job);
            List<String> expected = loader.fingerprint(job);
            cloud.s3Proxy().delayRequests(DISTANCE);
            Times.repeat(Race.WARM_UPS, () -> loader.loadFrom("@landing", job));
            Times.Pair times = Times.inTurns(() -> loader.loadFrom("@landing", job), bare);
            Rig.requireSame("The tables", loader.fingerprint(job), expected);
            Rig.print(
                    "Files of 100 rows, 30 ms added to each request, files/s | %s | %s, a bare client | %.2fx",
                    times.ours().rate(SMALL_FILES), times.theirs().rate(SMALL_FILES), times.ratio());
        } finally {
            threads.shutdown();
        }
    }

    /** Fills the stage {@code landing}, and gives the keys. */
    private static List<String> upload(Rig rig, Cloud cloud, Job job) throws IOException, InterruptedException {
        rig.daemon().sql("DROP STAGE IF EXISTS landing");
        rig.daemon().sql(cloud.stage());
        List<String> keys = new ArrayList<>();
        for (Path file : job.data().files()) {
            keys.add(cloud.put(String.valueOf(file.getFileName()), Files.readAllBytes(file))
                    .key());
        }
        return keys;
    }
}
