package dev.penstock.objectstore.transfer;

import dev.penstock.objectstore.access.ObjectInfo;
import java.time.Instant;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Builds an {@link ObjectInfo} from a LIST, HEAD or GET response, normalizing its ETag and date. */
public final class ObjectInfos {
    private ObjectInfos() {}

    /** Some compatible stores give their folder markers no ETag or date. */
    public static ObjectInfo of(String key, long size, @Nullable String etag, @Nullable Instant modified) {
        return new ObjectInfo(key, size, unquote(etag), Objects.requireNonNullElse(modified, Instant.EPOCH));
    }

    static String unquote(@Nullable String etag) {
        return etag == null ? "" : etag.replace("\"", "");
    }
}
