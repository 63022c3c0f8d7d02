package dev.penstock.service.statements.transfers;

import dev.penstock.expressions.names.Options;
import dev.penstock.sql.tree.SqlException;
import dev.penstock.sql.tree.Statement;
import dev.penstock.store.definitions.Namespace;
import java.io.IOException;
import java.text.Normalizer;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** What a GET asks for, whoever carries it out. Every file lands directly in the one folder. */
record GetOrder(Statement.Get get, StageAddress root, String pattern, int parallel) {
    private static final int DEFAULT_PARALLEL = 10;

    static GetOrder of(Statement.Get get, Namespace namespace) {
        Options options = new Options(get.options(), "GET");
        GetOrder order = new GetOrder(
                get,
                StageAddress.rootOf(get.source(), namespace),
                options.text("PATTERN").orElse(""),
                Parallelism.read(options, DEFAULT_PARALLEL));
        options.finish();
        return order;
    }

    /** The client's system may take either slash for the end of a folder's name. */
    static String lastName(String path) {
        return path.substring(Math.max(path.lastIndexOf('/'), path.lastIndexOf('\\')) + 1);
    }

    /** Refuses a GET of nothing, and one whose files would overwrite each other. */
    List<StageFiles.Entry> files(StageFiles stages) throws IOException {
        StageAddress prefix = root.append(get.source().path());
        List<StageFiles.Entry> files = stages.list(prefix, pattern);
        if (files.isEmpty()) {
            throw new SqlException("253006", "22000", "No file matches in " + prefix.location() + ".", null);
        }
        Map<String, String> byName = new HashMap<>();
        for (StageFiles.Entry file : files) {
            // Many disks take names for the same that differ only in case, or in how an accent is encoded.
            String rival = byName.put(
                    Normalizer.normalize(lastName(file.path()), Normalizer.Form.NFC)
                            .toLowerCase(Locale.ROOT),
                    file.path());
            if (rival != null) {
                throw SqlException.invalid(rival + " and " + file.path() + " would overwrite each other in "
                        + get.localFolder() + ", so nothing was fetched. GET them into different folders.");
            }
        }
        return files;
    }
}
