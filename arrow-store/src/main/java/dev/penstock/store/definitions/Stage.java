package dev.penstock.store.definitions;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.penstock.objectstore.access.Location;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A named place that holds files.
 *
 * @param url {@code stage://id/} for an internal stage
 * @param sealedCredentials encrypted by the caller
 * @param fileFormat the options inside {@code FILE_FORMAT = (...)} as SQL, or empty
 * @param integration the name of the storage integration that gives access
 * @param encryption the options inside {@code ENCRYPTION = (...)} as SQL; they hold no secret
 * @param copyOptions the options inside {@code COPY_OPTIONS = (...)} as SQL, or empty
 * @param directory whether a query may list its files with DIRECTORY
 */
public record Stage(
        QualifiedName name,
        String url,
        @Nullable String region,
        @Nullable String endpoint,
        @Nullable String sealedCredentials,
        String fileFormat,
        String comment,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String integration,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String encryption,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) String copyOptions,
        @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean directory)
        implements Definition {
    public Stage {
        copyOptions = Objects.requireNonNullElse(copyOptions, "");
    }

    /** A stage with no integration and no stated encryption. */
    public Stage(
            QualifiedName name,
            String url,
            @Nullable String region,
            @Nullable String endpoint,
            @Nullable String sealedCredentials,
            String fileFormat,
            String comment) {
        this(name, url, region, endpoint, sealedCredentials, fileFormat, comment, null, null, "", false);
    }

    public Stage withLoading(String newCopyOptions, boolean newDirectory) {
        return new Stage(
                name,
                url,
                region,
                endpoint,
                sealedCredentials,
                fileFormat,
                comment,
                integration,
                encryption,
                newCopyOptions,
                newDirectory);
    }

    /** Whether Penstock keeps the files itself. */
    public boolean internal() {
        return Location.parse(url).scheme() == Location.Scheme.STAGE;
    }
}
