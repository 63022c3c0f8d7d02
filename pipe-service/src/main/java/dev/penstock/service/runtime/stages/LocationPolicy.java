package dev.penstock.service.runtime.stages;

import dev.penstock.expressions.names.Names;
import dev.penstock.objectstore.access.KeySegments;
import dev.penstock.objectstore.access.Location;
import dev.penstock.objectstore.s3.S3Access;
import dev.penstock.sql.tree.SqlException;
import dev.penstock.store.definitions.Definitions;
import dev.penstock.store.definitions.Integration;
import dev.penstock.store.definitions.QualifiedName;
import dev.penstock.store.definitions.Stage;
import java.util.Optional;

/** Enforces a storage integration's allowed and blocked locations. */
record LocationPolicy(Integration integration) {
    static final String EVERYWHERE = "*";

    /** Empty for a stage that names no integration. */
    static Optional<LocationPolicy> of(Stage stage, Definitions definitions) {
        return Optional.ofNullable(stage.integration())
                .map(name -> new LocationPolicy(
                        Names.require(Integration.class, QualifiedName.of(name), null, definitions)));
    }

    /** The integration's role. Throws if the integration is disabled, or does not allow the location. */
    S3Access.Role admit(Location prefix) {
        if (!integration.enabled()) {
            throw SqlException.invalid("Integration " + integration.name()
                    + " is disabled. Run ALTER STORAGE INTEGRATION " + integration.name() + " SET ENABLED = TRUE.");
        }
        requireInside(prefix);
        return new S3Access.Role(integration.roleArn(), integration.externalId());
    }

    void requireInside(Location prefix) {
        Optional<String> violation = violation(prefix);
        if (violation.isPresent()) {
            throw SqlException.invalid(violation.get());
        }
    }

    /** Why the location is not allowed, or empty if it is. */
    Optional<String> violation(Location location) {
        String url = asFolder(location.toString());
        String owner = " of integration " + integration.name() + ".";
        // Some S3-compatible servers resolve dots and double slashes, which would lead around a blocked prefix.
        if (!KeySegments.isNormalized(location.key())) {
            return Optional.of(
                    location + " holds '.', '..' or '//', so it cannot be checked against the locations" + owner);
        }
        if (integration.blockedLocations().stream()
                .anyMatch(blocked -> blocked.equals(EVERYWHERE) || url.startsWith(blocked))) {
            return Optional.of(location + " is in the STORAGE_BLOCKED_LOCATIONS" + owner);
        }
        if (integration.allowedLocations().stream()
                .noneMatch(allowed -> allowed.equals(EVERYWHERE) || url.startsWith(asFolder(allowed)))) {
            return Optional.of(location + " is not in the STORAGE_ALLOWED_LOCATIONS" + owner);
        }
        return Optional.empty();
    }

    private static String asFolder(String url) {
        return url.endsWith("/") ? url : url + "/";
    }
}
