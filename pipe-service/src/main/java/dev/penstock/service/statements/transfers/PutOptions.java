package dev.penstock.service.statements.transfers;

import dev.penstock.expressions.names.Options;
import dev.penstock.sql.tree.Statement;
import dev.penstock.store.definitions.Namespace;

/** The parsed options of a PUT, for both the shell and the drivers. */
record PutOptions(
        StageAddress folder, boolean overwrite, boolean autoCompress, SourceCompression compression, int parallel) {
    private static final int DEFAULT_PARALLEL = 4;

    static PutOptions of(Statement.Put put, Namespace namespace) {
        String path = put.target().path();
        Options options = new Options(put.options(), "PUT");
        PutOptions parsed = new PutOptions(
                StageAddress.rootOf(put.target(), namespace)
                        .append(path.isEmpty() || path.endsWith("/") ? path : path + "/"),
                options.flag("OVERWRITE").orElse(false),
                options.flag("AUTO_COMPRESS").orElse(true),
                options.choice("SOURCE_COMPRESSION", SourceCompression.class).orElse(SourceCompression.AUTO_DETECT),
                Parallelism.read(options, DEFAULT_PARALLEL));
        options.finish();
        return parsed;
    }
}
