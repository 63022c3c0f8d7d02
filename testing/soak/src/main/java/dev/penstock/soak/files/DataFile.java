package dev.penstock.soak.files;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One version of a generated file. Each row says which file, version and line it is, so a table shows by itself what
 * it lacks or has twice.
 *
 * @param padding characters of filler in each row
 * @param bad whether its last row cannot load, so that none may
 */
public record DataFile(int id, int version, Feed feed, boolean gzipped, int rows, int padding, boolean bad) {
    public static final String TABLE =
            "CREATE TABLE readings (file_id INT, version INT, line INT, reading INT, padding VARCHAR);";

    private static final Pattern ID = Pattern.compile("/part (\\d+)\\.");

    public static int idOf(String url) {
        Matcher id = ID.matcher(url);
        if (!id.find()) {
            throw new IllegalArgumentException(url + " is no generated file.");
        }
        return Integer.parseInt(id.group(1));
    }

    public String key() {
        return "%s/dt=%d/part %d.%s%s".formatted(feed.pipe(), id % 7, id, feed.extension(), gzipped ? ".gz" : "");
    }

    /** Lines count from 1. */
    public long reading(int line) {
        return (id * 7919L + version * 104_729L + line * (long) line) % 1_000_003;
    }
}
