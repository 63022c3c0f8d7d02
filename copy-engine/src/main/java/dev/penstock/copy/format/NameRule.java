package dev.penstock.copy.format;

import java.util.Locale;

/** The rule by which a name in a file matches a column, when matching is case-insensitive. */
public enum NameRule {
    /** A space matches an underscore, so "Start Time" matches START_TIME. */
    SPACES,
    /** A hyphen matches an underscore too, so "start-time" matches START_TIME. Snowflake does not allow this. */
    SPACES_AND_HYPHENS;

    /** The canonical form of a name. Two names match if these are equal. */
    public String normalize(String name) {
        String normalized =
                name.replace('\u00A0', ' ').strip().replace(' ', '_').toUpperCase(Locale.ROOT);
        return this == SPACES ? normalized : normalized.replace('-', '_');
    }
}
