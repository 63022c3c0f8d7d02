package dev.penstock.copy.input;

import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;
import org.brotli.dec.BrotliInputStream;

/** The COMPRESSION option. AUTO goes by a file's first bytes, since names and content types often mislead. */
public enum FileCompression {
    AUTO(""),
    NONE(""),
    GZIP("1f8b"),
    ZSTD("28b52ffd|5.2a4d18"),
    BZ2("425a683[1-9](314159265359|177245385090)"),
    DEFLATE("78(01|9c|da)"),
    RAW_DEFLATE(""),
    BROTLI("");

    private static final int SIGNATURE_BYTES = 10;
    private static final int READ_BYTES = 1 << 16;
    private static final List<FileCompression> DETECTABLE = List.of(GZIP, ZSTD, BZ2, DEFLATE);

    private final Pattern signature;

    FileCompression(String hexSignature) {
        this.signature = Pattern.compile(hexSignature);
    }

    /** The content of a file. A damaged stream gives {@link BadFile}, never an early end. */
    public InputStream decompress(InputStream stored) throws IOException {
        PushbackInputStream source = new PushbackInputStream(stored, SIGNATURE_BYTES);
        byte[] start = source.readNBytes(SIGNATURE_BYTES);
        source.unread(start);
        FileCompression actual = this == AUTO ? detect(HexFormat.of().formatHex(start)) : this;
        if (actual == NONE || start.length == 0) {
            return source;
        }
        return new BlamingStream(
                () -> actual.open(new BufferedInputStream(source, READ_BYTES)),
                cause -> "The file is not whole " + actual + " data (" + cause + "). "
                        + (this == AUTO
                                ? "It is cut short or damaged: upload it again."
                                : "Upload it again, or leave COMPRESSION out."));
    }

    private static FileCompression detect(String hexStart) throws BadFile {
        if (hexStart.startsWith("504b0304")) {
            throw new BadFile(
                    "The file is a zip archive or an xlsx workbook. Unpack it, or save it as CSV; gzip may be used.");
        }
        if (hexStart.startsWith("fd377a585a00")) {
            throw new BadFile("The file is compressed with xz. Use gzip, zstd or bzip2.");
        }
        return DETECTABLE.stream()
                .filter(kind -> kind.signature.matcher(hexStart).lookingAt())
                .findFirst()
                .orElse(NONE);
    }

    private InputStream open(InputStream source) throws IOException {
        return switch (this) {
            // The JDK's gzip reader takes a damaged header between two members for the end of the file.
            case GZIP ->
                GzipCompressorInputStream.builder()
                        .setInputStream(source)
                        .setDecompressConcatenated(true)
                        .get();
            case ZSTD -> new ZstdInputStreamNoFinalizer(new LastByteApart(source));
            case BZ2 -> new BZip2CompressorInputStream(source, true);
            case DEFLATE, RAW_DEFLATE -> new DeflateMembers(source, this == RAW_DEFLATE, READ_BYTES);
            case BROTLI -> new BrotliInputStream(source);
            case AUTO, NONE -> source;
        };
    }
}
