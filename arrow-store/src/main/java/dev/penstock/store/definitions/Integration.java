package dev.penstock.store.definitions;

import java.util.List;

/**
 * A storage integration: an IAM role that stages may assume, and the locations where they may use it. It belongs to no
 * database or schema.
 *
 * @param allowedLocations URLs of folders, or {@code *} for everywhere
 */
public record Integration(
        QualifiedName name,
        boolean enabled,
        String roleArn,
        String externalId,
        List<String> allowedLocations,
        List<String> blockedLocations,
        String comment)
        implements Definition {}
