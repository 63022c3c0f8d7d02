package dev.penstock.service.statements.transfers;

import dev.penstock.service.statements.files.EachFile;
import dev.penstock.service.statements.session.Control;
import dev.penstock.service.statements.session.Result;
import dev.penstock.service.statements.session.ResultTable;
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

/** One PUT. */
final class Uploads {
    private static final int BUFFER_BYTES = 1 << 16;

    private record Source(Path path, long size, Packing packing, boolean gzip) {
        String name() {
            return path.getFileName().toString();
        }

        String target() {
            return gzip ? name() + ".gz" : name();
        }
    }

    private record Outcome(Source source, boolean uploaded, long storedSize) {}

    private final StageFiles stages;
    private final String localPath;
    private final PutOrder order;

    Uploads(Statement.Put put, Namespace namespace, StageFiles stages) {
        this.stages = stages;
        this.localPath = put.localPath();
        this.order = PutOrder.of(put, namespace);
    }

    Result run(ClientPaths paths, Control control) throws IOException {
        List<Source> sources = plan(paths.files(localPath));
        Meter meter = new Meter(
                control,
                sources.size(),
                sources.stream().mapToLong(Source::size).sum());
        List<Outcome> outcomes = EachFile.inParallel(
                sources, order.parallel(), meter.counting((Source source) -> upload(source, meter)));
        return new Result(
                new ResultTable<Outcome>()
                        .text("source", file -> file.source().name())
                        .text("target", file -> file.source().target())
                        .number("source_size", file -> file.source().size())
                        .number("target_size", Outcome::storedSize)
                        .text(
                                "source_compression",
                                file -> file.source().packing().name())
                        .text(
                                "target_compression",
                                file -> (file.source().gzip()
                                                ? Packing.GZIP
                                                : file.source().packing())
                                        .name())
                        .text("status", file -> file.uploaded() ? "UPLOADED" : "SKIPPED")
                        .text(
                                "message",
                                file -> file.uploaded() ? "" : "The stage has this file. OVERWRITE = TRUE replaces it.")
                        .of(outcomes),
                List.of());
    }

    private List<Source> plan(List<Path> files) throws IOException {
        List<Source> sources = new ArrayList<>();
        Map<String, Path> byTarget = new HashMap<>();
        for (Path file : files) {
            Packing packing = order.packing() == Packing.AUTO_DETECT ? Packing.of(file) : order.packing();
            Source source =
                    new Source(file, Files.size(file), packing, order.autoCompress() && packing == Packing.NONE);
            Path rival = byTarget.put(source.target(), file);
            if (rival != null) {
                throw SqlException.invalid(rival + " and " + file + " would both become " + source.target()
                        + ", so nothing was sent. PUT them to different paths.");
            }
            sources.add(source);
        }
        return sources;
    }

    private Outcome upload(Source source, Meter meter) throws IOException {
        StageAddress target = order.folder().append(source.target());
        // Asked even for an overwrite, so that a wrong stage is refused before a large file has been sent.
        if (stages.exists(target) && !order.overwrite()) {
            meter.add(source.size());
            return new Outcome(source, false, 0);
        }
        AtomicLong sent = new AtomicLong();
        boolean uploaded = stages.upload(target, order.overwrite(), out -> sent.set(send(source, out, meter)));
        return new Outcome(source, uploaded, uploaded ? sent.get() : 0);
    }

    /** The JDK's gzip header holds no name or time, so the same file always gives the same bytes. */
    private static long send(Source source, OutputStream stage, Meter meter) throws IOException {
        CountingOutputStream counted = new CountingOutputStream(CloseShieldOutputStream.wrap(stage));
        try (InputStream file = meter.counting(new FileInputStream(source.path().toFile()));
                OutputStream out = source.gzip() ? new GZIPOutputStream(counted, BUFFER_BYTES) : counted) {
            file.transferTo(out);
        }
        return counted.getByteCount();
    }
}
