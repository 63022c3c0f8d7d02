package dev.penstock.service.api.wire;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.penstock.query.rows.Rows;
import dev.penstock.service.statements.session.ResultTable;
import dev.penstock.service.statements.transfers.StageAddress;
import dev.penstock.service.statements.transfers.StageFiles.Entry;
import dev.penstock.store.definitions.Namespace;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The URL paths, query parameters and listing format of the stage-files API, shared by the daemon and its client. */
public final class StageFileRequests {
    public static final String LIST = "/api/v2/stage-files";
    public static final String EXISTS = LIST + "/exists";
    public static final String CONTENT = LIST + "/content";

    public static final String PATTERN = "pattern";
    public static final String OVERWRITE = "overwrite";
    public static final String SESSION = "session";

    private static final String LOCATION = "location";
    private static final String DATABASE = "database";
    private static final String SCHEMA = "schema";

    private StageFileRequests() {}

    public static String query(StageAddress address) {
        return "?" + LOCATION + "=" + URLEncoder.encode(address.location(), UTF_8)
                + and(DATABASE, address.namespace().database())
                + and(SCHEMA, address.namespace().schema());
    }

    /** Encodes a further parameter of a query string. */
    public static String and(String name, String value) {
        return "&" + name + "=" + URLEncoder.encode(value, UTF_8);
    }

    /** Empty if the parameters give no location. */
    public static Optional<StageAddress> address(Function<String, Optional<String>> parameter) {
        Namespace namespace = new Namespace(
                parameter.apply(DATABASE).orElse(Namespace.DEFAULT.database()),
                parameter.apply(SCHEMA).orElse(Namespace.DEFAULT.schema()));
        return parameter.apply(LOCATION).map(location -> new StageAddress(location, namespace));
    }

    public static Rows listing(List<Entry> files) {
        return new ResultTable<Entry>()
                .text("path", Entry::path)
                .number("size", Entry::size)
                .of(files)
                .rows();
    }

    public static List<Entry> entries(Rows listing) {
        List<Entry> files = new ArrayList<>();
        for (List<@Nullable Object> row = listing.next(); row != null; row = listing.next()) {
            files.add(
                    new Entry((String) requireNonNull(row.get(0)), ((Number) requireNonNull(row.get(1))).longValue()));
        }
        return files;
    }
}
