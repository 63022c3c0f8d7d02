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

/** The daemon's part in a PUT or GET that one of Snowflake's drivers carries out: to check it, and to name its files. */
public record RemoteTransfers(StageFiles stages) {
    private static final byte[] GZIP_START = {0x1f, (byte) 0x8b, 8};

    public record Upload(
            StageAddress file, boolean overwrite, boolean autoCompress, String sourceCompression, int parallel) {}

    public record Wanted(String path, StageAddress file) {}

    public record Download(List<Wanted> files, int parallel) {}

    /** A driver repeats its PUT for each file, with the name to store it under in place of the local path. */
    public Upload plan(Statement.Put put, Namespace namespace) throws IOException {
        PutOrder order = PutOrder.of(put, namespace);
        Upload upload = new Upload(
                order.folder().append(GetOrder.lastName(put.localPath())),
                order.overwrite(),
                order.autoCompress(),
                order.packing().name().toLowerCase(Locale.ROOT),
                order.parallel());
        // Drivers hide what a failed upload was told, so a wrong stage is refused here.
        stages.exists(upload.file());
        return upload;
    }

    public Download plan(Statement.Get get, Namespace namespace) throws IOException {
        GetOrder order = GetOrder.of(get, namespace);
        return new Download(
                order.files(stages).stream()
                        .map(file -> new Wanted(file.path(), order.root().append(file.path())))
                        .toList(),
                order.parallel());
    }

    /**
     * A driver calls every upload that succeeds UPLOADED, so one that may not overwrite succeeds only if the stage then
     * holds its bytes.
     */
    public boolean store(StageAddress file, boolean overwrite, InputStream content, @Nullable String sha256)
            throws IOException {
        if (overwrite || !stages.exists(file)) {
            return stages.upload(file, overwrite, out -> copyWhole(file, content, sha256, out));
        }
        try (InputStream stored = stages.download(file).content()) {
            boolean same = IOUtils.contentEquals(stored, content);
            // A client that is still sending would hear of a broken connection, and try again.
            content.transferTo(OutputStream.nullOutputStream());
            return same;
        }
    }

    /**
     * An upload that is tried again from a stream brings only what was left of it. Drivers send a digest, except that JDBC
     * has none for a file which it has gzipped itself.
     */
    private static void copyWhole(StageAddress file, InputStream content, @Nullable String sha256, OutputStream out)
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
