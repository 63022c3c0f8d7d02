package dev.penstock.service.statements.transfers;

import dev.penstock.service.statements.files.OpenStage;
import dev.penstock.sql.tree.Statement;
import dev.penstock.store.definitions.Namespace;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/**
 * The daemon's part in a PUT or GET that a Snowflake driver carries out: it validates the statement, and names the
 * files.
 */
public record DriverTransfers(StageFiles stages) {
    private static final byte[] GZIP_START = {0x1f, (byte) 0x8b, 8};

    public record Upload(
            StageAddress file, boolean overwrite, boolean autoCompress, String sourceCompression, int parallel) {}

    public record RemoteFile(String path, StageAddress file) {}

    public record Download(List<RemoteFile> files, int parallel) {}

    /** A driver repeats its PUT for each file, with the name to store it under in place of the local path. */
    public Upload plan(Statement.Put put, Namespace namespace) throws IOException {
        PutOptions options = PutOptions.of(put, namespace);
        Upload upload = new Upload(
                options.folder().append(GetOptions.lastName(put.localPath())),
                options.overwrite(),
                options.autoCompress(),
                options.compression().name().toLowerCase(Locale.ROOT),
                options.parallel());
        // Fail now if the stage is wrong, because drivers hide the error of a failed upload.
        stages.exists(upload.file());
        return upload;
    }

    public Download plan(Statement.Get get, Namespace namespace) throws IOException {
        GetOptions options = GetOptions.of(get, namespace);
        return new Download(
                options.files(stages).stream()
                        .map(file -> new RemoteFile(file.path(), options.root().append(file.path())))
                        .toList(),
                options.parallel());
    }

    /**
     * Stores a driver's upload. A driver reports every success as UPLOADED, so without OVERWRITE, an upload over an
     * existing file succeeds only if the bytes are the same.
     */
    public boolean store(StageAddress file, boolean overwrite, InputStream content, @Nullable String sha256)
            throws IOException {
        if (overwrite || !stages.exists(file)) {
            return stages.upload(file, overwrite, out -> copyVerified(file, content, sha256, out));
        }
        try (InputStream stored = stages.download(file).content()) {
            boolean same = IOUtils.contentEquals(stored, content);
            // Drain the body, or a client that is still sending would see a broken connection and retry.
            content.transferTo(OutputStream.nullOutputStream());
            return same;
        }
    }

    /**
     * Copies an upload and verifies that it is complete, because a driver that retries from a stream sends only the
     * rest. Drivers send a digest, except JDBC for a file that it gzipped; there the gzip header is checked instead.
     */
    private static void copyVerified(StageAddress file, InputStream content, @Nullable String sha256, OutputStream out)
            throws IOException {
        DigestInputStream read = new DigestInputStream(content, newDigest());
        byte[] start = read.readNBytes(GZIP_START.length);
        out.write(start);
        read.transferTo(out);
        boolean whole = sha256 == null
                ? !file.location().endsWith(".gz") || Arrays.equals(start, GZIP_START)
                : sha256.equals(Base64.getEncoder()
                        .encodeToString(read.getMessageDigest().digest()));
        if (!whole) {
            throw OpenStage.failure(file.location() + " did not arrive whole, and was not stored. PUT it again.");
        }
    }

    private static MessageDigest newDigest() {
        try {
            return MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("Every JDK has SHA-256.", e);
        }
    }
}
