package dev.penstock.store.catalog;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * How to connect to a catalog on PostgreSQL.
 *
 * @param leaseTerm how long a node may be silent before the others take over its work
 */
public record CatalogAddress(
        String url, @Nullable String user, @Nullable String password, Duration leaseTerm) {
    /** Hides the password, and the URL too, since that may hold one. */
    @Override
    public String toString() {
        return "CatalogAddress[hidden]";
    }
}
