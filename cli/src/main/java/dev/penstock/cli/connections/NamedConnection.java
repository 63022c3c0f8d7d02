package dev.penstock.cli.connections;

import java.net.URI;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** A section of the {@link ConnectionsFile}. It has at most one of a password, a token and a private key. */
public record NamedConnection(
        @Nullable URI url,
        @Nullable String user,
        @Nullable String password,
        @Nullable String token,
        @Nullable Path privateKey,
        @Nullable String database,
        @Nullable String schema,
        @Nullable Path caFile) {
    public static final NamedConnection NONE = new NamedConnection(null, null, null, null, null, null, null, null);

    /** Omits the secrets. */
    @Override
    public String toString() {
        return "Connection to " + url;
    }
}
