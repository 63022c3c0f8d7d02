package dev.penstock.store.definitions;

import org.jspecify.annotations.Nullable;

/**
 * A named place that holds files.
 *
 * @param sealedCredentials encrypted by the caller
 * @param fileFormat the options inside {@code FILE_FORMAT = (...)} as SQL, or empty
 */
public record Stage(
        QualifiedName name,
        String url,
        @Nullable String region,
        @Nullable String endpoint,
        @Nullable String sealedCredentials,
        String fileFormat,
        String comment)
        implements Definition {}
