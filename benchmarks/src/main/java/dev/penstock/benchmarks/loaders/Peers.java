package dev.penstock.benchmarks.loaders;

import static java.util.stream.Collectors.joining;

import dev.penstock.benchmarks.data.DataSet.Format;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** The other loaders, each in the ways that an expert might set it up. */
public final class Peers implements AutoCloseable {
    private final ScriptedLoader pyarrow;
    private final List<ScriptedLoader> scripted;
    private final List<Loader> all = new ArrayList<>();

    public Peers(Path folder) throws IOException {
        String python = "benchmarks/peers/pyarrow_peer.py";
        pyarrow = new ScriptedLoader(
                "pyarrow",
                Set.of(Format.CSV, Format.JSON, Format.PARQUET),
                folder.resolve("pyarrow"),
                "python3",
                python);
        scripted = List.of(
                pyarrow,
                new ScriptedLoader(
                        "pyarrow, dictionaries",
                        Set.of(Format.CSV, Format.PARQUET),
                        folder.resolve("dictionaries"),
                        "python3",
                        python,
                        "dictionaries"),
                new ScriptedLoader(
                        "Polars",
                        Set.of(Format.CSV, Format.JSON, Format.PARQUET, Format.AVRO),
                        folder.resolve("polars"),
                        "node",
                        "benchmarks/peers/polars_peer.js"));
        all.addAll(scripted);
        for (DuckDbLoader.Output output : DuckDbLoader.Output.values()) {
            all.add(new DuckDbLoader(folder.resolve(output.name()), output));
        }
    }

    /** With plain LZ4, by whose size tables are judged. */
    public ScriptedLoader pyarrow() {
        return pyarrow;
    }

    /** Without and with dictionaries. */
    public List<ScriptedLoader> pyarrows() {
        return scripted.stream()
                .filter(peer -> peer.name().startsWith("pyarrow"))
                .toList();
    }

    public List<Loader> ableToDo(Job job) {
        return all.stream().filter(peer -> peer.canDo(job)).toList();
    }

    public String versions() throws SQLException {
        try (DuckDb database = new DuckDb("")) {
            return scripted.stream().map(ScriptedLoader::version).distinct().collect(joining(", ")) + ", DuckDB "
                    + database.query("SELECT version()").get(0).text(0);
        }
    }

    @Override
    public void close() {
        scripted.forEach(ScriptedLoader::close);
    }
}
