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

/** The parsed options of a GET, for both the shell and the drivers. */
record GetOptions(Statement.Get get, StageAddress root, String pattern, int parallel) {
    private static final int DEFAULT_PARALLEL = 10;

    static GetOptions of(Statement.Get get, Namespace namespace) {
        Options options = new Options(get.options(), "GET");
        GetOptions parsed = new GetOptions(
                get,
                StageAddress.rootOf(get.source(), namespace),
                options.text("PATTERN").orElse(""),
                Parallelism.read(options, DEFAULT_PARALLEL));
        options.finish();
        return parsed;
    }

    /** The last segment of a path. Either slash is a separator, since the client may run on Windows. */
    static String lastName(String path) {
        return path.substring(Math.max(path.lastIndexOf('/'), path.lastIndexOf('\\')) + 1);
    }

    /**
     * Lists the files to download. Throws if there are none, or if two would get the same name in the target folder.
     */
    List<StageFiles.Entry> files(StageFiles stages) throws IOException {
        StageAddress prefix = root.append(get.source().path());
        List<StageFiles.Entry> files = stages.list(prefix, pattern);
        if (files.isEmpty()) {
            throw new SqlException("253006", "22000", "No file matches in " + prefix.location() + ".", null);
        }
        Map<String, String> byName = new HashMap<>();
        for (StageFiles.Entry file : files) {
            // Many file systems ignore case and Unicode normalisation in names.
            String other = byName.put(
                    Normalizer.normalize(lastName(file.path()), Normalizer.Form.NFC)
                            .toLowerCase(Locale.ROOT),
                    file.path());
            if (other != null) {
                throw SqlException.invalid(other + " and " + file.path() + " would overwrite each other in "
                        + get.localFolder() + ", so nothing was fetched. GET them into different folders.");
            }
        }
        return files;
    }
}
