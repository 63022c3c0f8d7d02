package dev.penstock.service.scripts;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.service.fixture.Bucket;
import dev.penstock.service.fixture.Command;
import dev.penstock.testservers.S3Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the example worksheets through the command line, changing only where their bucket and files are. */
class WorksheetsTest {
    private static final Path EXAMPLES =
            Path.of("../../examples/worksheets").toAbsolutePath().normalize();
    private static Bucket bucket;

    @TempDir
    Path folder;

    @BeforeAll
    static void fillBucket() throws IOException {
        bucket = new Bucket();
        Path root = EXAMPLES.resolve("bucket");
        try (Stream<Path> files = Files.walk(root)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                bucket.put(root.relativize(file).toString(), Files.readAllBytes(file));
            }
        }
    }

    @Test
    void pipeSeparatedFilesLoadWithAndWithoutASelect() throws IOException {
        Command run = run("orders.sql");

        assertThat(run.status()).as(run.err()).isZero();
        assertThat(run.out())
                .containsSubsequence(
                        "STAGE_LOCATION",
                        "orders/part-2.txt,",
                        "$1\nid|customer|placed|total\n1|Ostrava Mills|",
                        "$1,$2\n1,Ostrava Mills\n")
                .endsWith("""
                        1,2026-02-01,OSTRAVA MILLS,12050,orders/part-1.txt
                        2,2026-02-01,WEIR & SONS,7500,orders/part-1.txt
                        3,2026-02-02,"LOCK KEEPERS, LTD",999,orders/part-2.txt
                        """)
                .doesNotContain(S3Server.SECRET);
    }

    @Test
    void gzippedTripsLoadOnceAndAgainAfterTruncate() throws IOException {
        Command run = run("trips.sql");

        assertThat(run.status()).as(run.err()).isZero();
        assertThat(run.out())
                .containsSubsequence(
                        "02.csv.gzip,LOADED,2",
                        "03.csv.gzip,LOADED,1",
                        "with 0 files",
                        "02.csv.gzip,LOADED,2",
                        "03.csv.gzip,LOADED,1")
                .endsWith("""
                        STARTED,STATION,BIRTH_YEAR
                        2026-03-02 07:41:10,Mill Race,1984
                        2026-03-02 08:05:52,"Dam Road, North",
                        2026-03-03 07:38:27,Weir Lane,1999
                        """);
    }

    @Test
    void uploadedFilesLoadByColumnListAndIntoAVariant() throws IOException {
        Command run = run("upload.sql");

        assertThat(run.status()).as(run.err()).isZero();
        assertThat(run.out())
                .contains("inbox/stations.csv.gz,LOADED,2", "inbox/json/docks.json.gz,LOADED,2")
                .endsWith("ID,NAME,OPEN,FREE\n1,Mill Race,true,1\n2,Weir Lane,true,1\n");
    }

    @Test
    void escapedJsonLoadsAndUnlikeFilesAbortACopy() throws IOException {
        Command run = run("reviews.sql");

        assertThat(run.out())
                .contains("STATION,STARS,TAG\nMill Race,5,shade\nWeir Lane,2,\n")
                .endsWith("DOCKS\n36\n");
        assertThat(run.err()).contains("Error 100080", "Number of columns in file (4)", "mixed/weather.csv");
        assertThat(run.status()).isOne();
    }

    private Command run(String worksheet) throws IOException {
        String script = Files.readString(EXAMPLES.resolve(worksheet))
                .replace("s3://worksheets", "s3://" + bucket.name)
                .replace("http://127.0.0.1:9000", S3Server.shared().endpoint().toString())
                .replace(
                        "file://local/",
                        "file://" + Path.of("").toAbsolutePath().relativize(EXAMPLES) + "/local/");
        Path file = Files.writeString(folder.resolve(worksheet), script);
        return Command.run(
                Map.of(),
                "",
                "sql",
                "--data-dir",
                folder.resolve("data").toString(),
                "--format",
                "csv",
                "-f",
                file.toString());
    }
}
