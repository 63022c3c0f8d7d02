package dev.penstock.service.statements.transfers;

import dev.penstock.expressions.names.Options;
import dev.penstock.sql.tree.Statement;
import dev.penstock.store.definitions.Namespace;

/** What a PUT asks for, whoever carries it out. */
record PutOrder(StageAddress folder, boolean overwrite, boolean autoCompress, Packing packing, int parallel) {
    private static final int DEFAULT_PARALLEL = 4;

    static PutOrder of(Statement.Put put, Namespace namespace) {
        String path = put.target().path();
        Options options = new Options(put.options(), "PUT");
        PutOrder order = new PutOrder(
                StageAddress.rootOf(put.target(), namespace)
                        .append(path.isEmpty() || path.endsWith("/") ? path : path + "/"),
                options.flag("OVERWRITE").orElse(false),
                options.flag("AUTO_COMPRESS").orElse(true),
                options.choice("SOURCE_COMPRESSION", Packing.class).orElse(Packing.AUTO_DETECT),
                Parallelism.read(options, DEFAULT_PARALLEL));
        options.finish();
        return order;
    }
}
