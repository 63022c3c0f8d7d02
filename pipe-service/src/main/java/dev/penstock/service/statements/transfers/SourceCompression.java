package dev.penstock.service.statements.transfers;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The values of PUT's SOURCE_COMPRESSION. PUT does not gzip a file that is already in one of these formats. */
enum SourceCompression {
    AUTO_DETECT(null, null),
    NONE(null, null),
    GZIP("1f8b", null),
    BZ2("425a683.(314159265359|177245385090)", null),
    ZSTD("28b52ffd|5.2a4d18", null),
    DEFLATE("78(01|9c|da)", ".deflate"),
    RAW_DEFLATE(null, ".raw_deflate"),
    BROTLI(null, ".br"),
    PARQUET("50415231", null),
    ORC(null, ".orc"),
    ZIP("504b0304", null),
    XZ("fd377a585a00", null);

    private static final int SIGNATURE_BYTES = 10;

    private final @Nullable Pattern hexSignature;
    private final @Nullable String extension;

    SourceCompression(@Nullable String hexSignature, @Nullable String extension) {
        this.hexSignature = hexSignature == null ? null : Pattern.compile(hexSignature);
        this.extension = extension;
    }

    /** Detects a file's compression from its first bytes, or from its extension for a format without a signature. */
    static SourceCompression of(Path file) throws IOException {
        try (InputStream content = Files.newInputStream(file)) {
            String start = HexFormat.of().formatHex(content.readNBytes(SIGNATURE_BYTES));
            String name = file.toString().toLowerCase(Locale.ROOT);
            return Stream.of(values())
                    .filter(compression -> compression.fits(start, name))
                    .findFirst()
                    .orElse(NONE);
        }
    }

    private boolean fits(String hexStart, String name) {
        return (hexSignature != null && hexSignature.matcher(hexStart).lookingAt())
                || (extension != null && name.endsWith(extension));
    }
}
