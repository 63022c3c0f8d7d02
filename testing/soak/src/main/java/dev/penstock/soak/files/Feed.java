package dev.penstock.soak.files;

import java.util.Locale;

/** The pipes that feed the one table, each from a prefix of its own. */
public enum Feed {
    CSV("csv", "TYPE = CSV", "hold"),
    JSON("json", "TYPE = JSON", "hold"),
    PARQUET("parquet", "TYPE = PARQUET", "hold"),
    REPLACED("csv", "TYPE = CSV", "replace");

    private final String extension;
    private final String format;
    private final String onFileChange;

    Feed(String extension, String format, String onFileChange) {
        this.extension = extension;
        this.format = format;
        this.onFileChange = onFileChange;
    }

    public String pipe() {
        return name().toLowerCase(Locale.ROOT) + "_files";
    }

    String extension() {
        return extension;
    }

    /** Its entry under {@code pipes} in the config. */
    public String config(String sweepEvery) {
        String byName = extension.equals("csv") ? "" : " MATCH_BY_COLUMN_NAME = CASE_INSENSITIVE";
        return """
                  %1$s:
                    copy: COPY INTO readings FROM @landing/%1$s/ FILE_FORMAT = (%2$s)%3$s
                    pattern: '.*[.]%4$s([.]gz)?'
                    on-file-change: %5$s
                    sweep-every: %6$s
                """.formatted(pipe(), format, byName, extension, onFileChange, sweepEvery);
    }
}
