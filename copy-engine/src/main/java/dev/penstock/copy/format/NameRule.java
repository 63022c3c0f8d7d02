package dev.penstock.copy.format;

import java.util.Locale;

/** Which names in a file stand for the same column, where case does not count. */
public enum NameRule {
    /** People write "Start Time" above what SQL calls START_TIME. */
    SPACES,
    /** Programs also write "start-time". Snowflake does not match that. */
    SPACES_AND_HYPHENS;

    /** The spelling that all names of one column share. */
    public String normalize(String name) {
        String spelt = name.replace('\u00A0', ' ').strip().replace(' ', '_').toUpperCase(Locale.ROOT);
        return this == SPACES ? spelt : spelt.replace('-', '_');
    }
}
