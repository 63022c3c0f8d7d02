package dev.penstock.benchmarks.loaders;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.penstock.benchmarks.data.DataSet;
import dev.penstock.benchmarks.data.Field;
import dev.penstock.benchmarks.data.Folders;
import dev.penstock.benchmarks.servers.Certificate;
import dev.penstock.benchmarks.servers.ThrottledS3;
import dev.penstock.benchmarks.timing.Times;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.apache.commons.io.file.PathUtils;
import org.jspecify.annotations.Nullable;

/** One of the scripts in {@code benchmarks/peers}, which stays running so that its start is not timed. */
public final class ScriptedLoader implements Loader, AutoCloseable {
    private static final ObjectMapper JSON = new ObjectMapper();

    private final String name;
    private final Set<DataSet.Format> formats;
    private final Path folder;
    private final Process process;
    private final String version;

    private record Load(
            List<String> files,
            String output,
            DataSet.Format format,
            Job.Mapping mapping,
            List<Field> fields,
            String timestampFormat,
            @Nullable Bucket bucket) {}

    private record Bucket(String endpoint, String certificate) {}

    private record Export(List<String> files, String output) {}

    public ScriptedLoader(String name, Set<DataSet.Format> formats, Path folder, String... command) throws IOException {
        this.name = name;
        this.formats = formats;
        this.folder = folder;
        process = new ProcessBuilder(command)
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        version = answer();
    }

    @Override
    public String name() {
        return name;
    }

    public String version() {
        return version;
    }

    @Override
    public boolean canDo(Job job) {
        return formats.contains(job.data().format())
                && (job.mapping() == Job.Mapping.DIRECT || job.mapping() == Job.Mapping.BY_PATH);
    }

    @Override
    public Duration load(Job job) throws Exception {
        return load(job, names(job.data().files()), null);
    }

    /** Loads the job's files through the server, which only the pyarrow script can. */
    public Duration load(Job job, ThrottledS3 server, Certificate certificate) throws Exception {
        return load(
                job,
                job.data().files().stream()
                        .map(file -> ThrottledS3.BUCKET + "/" + server.keyOf(file))
                        .toList(),
                new Bucket(server.endpoint().toString(), certificate.pem().toString()));
    }

    private Duration load(Job job, List<String> files, @Nullable Bucket bucket) throws Exception {
        DataSet data = job.data();
        var request = new Load(
                files,
                Folders.fresh(table()).toString(),
                data.format(),
                job.mapping(),
                data.fields(),
                job.dates().strptime(),
                bucket);
        return Times.of(() -> ask(request));
    }

    /** Writes the last table as Parquet. */
    public void export(Path target) throws IOException {
        ask(new Export(names(Folders.filesIn(table())), target.toString()));
    }

    @Override
    public List<String> fingerprint(Job job) throws IOException, SQLException {
        Path parquet = Folders.fresh(folder.resolve("parquet"));
        export(parquet);
        try (DuckDb database = new DuckDb("")) {
            return database.fingerprint(job, DuckDb.parquetIn(parquet));
        }
    }

    @Override
    public long storedBytes() throws IOException {
        return PathUtils.sizeOfDirectory(table());
    }

    @Override
    public void close() {
        process.destroy();
    }

    private Path table() {
        return folder.resolve("table");
    }

    private void ask(Record request) throws IOException {
        process.outputWriter(UTF_8)
                .append(JSON.writeValueAsString(request))
                .append('\n')
                .flush();
        answer();
    }

    private String answer() throws IOException {
        String line = process.inputReader(UTF_8).readLine();
        if (line == null) {
            throw new IOException(name + " has ended.");
        }
        return line;
    }

    private static List<String> names(List<Path> files) {
        return files.stream().map(Path::toString).toList();
    }
}
