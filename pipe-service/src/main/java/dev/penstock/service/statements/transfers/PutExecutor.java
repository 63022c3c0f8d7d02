package dev.penstock.service.statements.transfers;

import dev.penstock.service.statements.files.ParallelFiles;
import dev.penstock.service.statements.session.Result;
import dev.penstock.service.statements.session.ResultTable;
import dev.penstock.service.statements.session.StatementControl;
import dev.penstock.sql.tree.SqlException;
import dev.penstock.sql.tree.Statement;
import dev.penstock.store.definitions.Namespace;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.io.output.CloseShieldOutputStream;
import org.apache.commons.io.output.CountingOutputStream;

/** Executes one PUT in the client. */
final class PutExecutor {
    private static final int BUFFER_BYTES = 1 << 16;

    private record Source(Path path, long size, SourceCompression compression, boolean gzip) {
        String name() {
            return path.getFileName().toString();
        }

        String target() {
            return gzip ? name() + ".gz" : name();
        }
    }

    private record Uploaded(Source source, boolean uploaded, long storedSize) {}

    private final StageFiles stages;
    private final String localPath;
    private final PutOptions options;

    PutExecutor(Statement.Put put, Namespace namespace, StageFiles stages) {
        this.stages = stages;
        this.localPath = put.localPath();
        this.options = PutOptions.of(put, namespace);
    }

    Result run(ClientPaths paths, StatementControl control) throws IOException {
        List<Source> sources = plan(paths.files(localPath));
        TransferProgress progress = new TransferProgress(
                control,
                sources.size(),
                sources.stream().mapToLong(Source::size).sum());
        List<Uploaded> outcomes = ParallelFiles.inParallel(
                sources, options.parallel(), progress.counting((Source source) -> upload(source, progress)));
        return Result.of(new ResultTable<Uploaded>()
                .text("source", file -> file.source().name())
                .text("target", file -> file.source().target())
                .number("source_size", file -> file.source().size())
                .number("target_size", Uploaded::storedSize)
                .text("source_compression", file -> file.source().compression().name())
                .text(
                        "target_compression",
                        file -> (file.source().gzip()
                                        ? SourceCompression.GZIP
                                        : file.source().compression())
                                .name())
                .text("status", file -> file.uploaded() ? "UPLOADED" : "SKIPPED")
                .text(
                        "message",
                        file -> file.uploaded() ? "" : "The stage has this file. OVERWRITE = TRUE replaces it.")
                .of(outcomes));
    }

    private List<Source> plan(List<Path> files) throws IOException {
        List<Source> sources = new ArrayList<>();
        Map<String, Path> byTarget = new HashMap<>();
        for (Path file : files) {
            SourceCompression compression = options.compression() == SourceCompression.AUTO_DETECT
                    ? SourceCompression.of(file)
                    : options.compression();
            Source source = new Source(
                    file,
                    Files.size(file),
                    compression,
                    options.autoCompress() && compression == SourceCompression.NONE);
            Path other = byTarget.put(source.target(), file);
            if (other != null) {
                throw SqlException.invalid(other + " and " + file + " would both become " + source.target()
                        + ", so nothing was sent. PUT them to different paths.");
            }
            sources.add(source);
        }
        return sources;
    }

    private Uploaded upload(Source source, TransferProgress progress) throws IOException {
        StageAddress target = options.folder().append(source.target());
        // Checked even with OVERWRITE, so that a wrong stage fails before a large file is sent.
        if (stages.exists(target) && !options.overwrite()) {
            progress.add(source.size());
            return new Uploaded(source, false, 0);
        }
        AtomicLong sent = new AtomicLong();
        boolean uploaded = stages.upload(target, options.overwrite(), out -> sent.set(send(source, out, progress)));
        return new Uploaded(source, uploaded, uploaded ? sent.get() : 0);
    }

    /** The JDK's gzip header holds no name or time, so the same file always gives the same bytes. */
    private static long send(Source source, OutputStream stage, TransferProgress progress) throws IOException {
        CountingOutputStream counted = new CountingOutputStream(CloseShieldOutputStream.wrap(stage));
        try (InputStream file =
                        progress.counting(new FileInputStream(source.path().toFile()));
                OutputStream out = source.gzip() ? new GZIPOutputStream(counted, BUFFER_BYTES) : counted) {
            file.transferTo(out);
        }
        return counted.getByteCount();
    }
}
