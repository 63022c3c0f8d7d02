package dev.penstock.objectstore.azure;

import dev.penstock.objectstore.access.ObjectInfo;
import dev.penstock.objectstore.transfer.ObjectInfos;
import java.io.IOException;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.http.SdkHttpResponse;

/**
 * A blob's properties, from a listing or from response headers.
 *
 * @param isFolder a folder of a hierarchical namespace, or the marker that Hadoop and BlobFuse write for one; either
 *     looks like an empty blob, with no slash after its name
 * @param isBeingCopied the target of a pending copy, which is listed before it has its content
 */
record BlobProperties(
        @Nullable Long size,
        @Nullable String etag,
        @Nullable Instant modified,
        boolean isFolder,
        boolean isBeingCopied) {
    static BlobProperties of(SdkHttpResponse response) throws IOException {
        Function<String, Optional<String>> header = response::firstMatchingHeader;
        return of(
                header.apply("Content-Length"),
                header.apply("ETag"),
                header.apply("Last-Modified"),
                header.apply("x-ms-resource-type"),
                header.apply("x-ms-meta-hdi_isfolder"),
                header.apply("x-ms-copy-status"));
    }

    static BlobProperties of(
            Optional<String> size,
            Optional<String> etag,
            Optional<String> modified,
            Optional<String> resourceType,
            Optional<String> folderMark,
            Optional<String> copyStatus)
            throws IOException {
        try {
            return new BlobProperties(
                    size.map(Long::valueOf).orElse(null),
                    etag.orElse(null),
                    modified.map(date -> DateTimeFormatter.RFC_1123_DATE_TIME.parse(date, Instant::from))
                            .orElse(null),
                    resourceType.orElse("").equals("directory") || Boolean.parseBoolean(folderMark.orElse("")),
                    copyStatus.orElse("").equals("pending"));
        } catch (NumberFormatException | DateTimeException e) {
            throw new IOException("the server gives a malformed size or date.", e);
        }
    }

    ObjectInfo version(String key) throws IOException {
        if (size == null) {
            throw new IOException("the server gives no Content-Length.");
        }
        return ObjectInfos.of(key, size, etag, modified);
    }
}
