package dev.penstock.service.statements.transfers;

import dev.penstock.service.statements.files.EachFile;
import dev.penstock.service.statements.session.Control;
import dev.penstock.service.statements.session.Result;
import dev.penstock.service.statements.session.ResultTable;
import dev.penstock.sql.tree.SqlException;
import dev.penstock.sql.tree.Statement;
import dev.penstock.store.definitions.Namespace;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;

/** One GET. As in Snowflake, every file lands directly in the target folder. */
final class Downloads {

    private record Wanted(String path, long size, Path target) {}

    private record Outcome(Path target, long size) {}

    private final StageFiles stages;
    private final GetOrder order;

    Downloads(Statement.Get get, Namespace namespace, StageFiles stages) {
        this.stages = stages;
        this.order = GetOrder.of(get, namespace);
    }

    Result run(ClientPaths paths, Control control) throws IOException {
        Path folder = paths.folder(order.get().localFolder());
        List<Wanted> files = plan(folder);
        if (Files.isRegularFile(folder)) {
            throw SqlException.invalid(folder + " is a file. GET needs the folder to write into.");
        }
        if (!Files.isDirectory(folder)) {
            Files.createDirectories(folder);
        }
        Meter meter = new Meter(
                control, files.size(), files.stream().mapToLong(Wanted::size).sum());
        return new Result(
                new ResultTable<Outcome>()
                        .text("file", file -> file.target().getFileName().toString())
                        .number("size", Outcome::size)
                        .text("status", file -> "DOWNLOADED")
                        .text("message", file -> "")
                        .of(EachFile.inParallel(
                                files, order.parallel(), meter.counting((Wanted file) -> download(file, meter)))),
                List.of());
    }

    private List<Wanted> plan(Path folder) throws IOException {

        List<Wanted> files = new ArrayList<>();

        for (StageFiles.Entry file : order.files(stages)) {
            String name = file.path().substring(file.path().lastIndexOf('/') + 1);
            Path target = ClientPaths.child(folder, name);
            if (name.equals(".") || name.equals("..") || !folder.equals(target.getParent())) {
                throw SqlException.invalid(file.path() + " cannot be the name of a file in " + folder + ".");
            }
            files.add(new Wanted(file.path(), file.size(), target));
        }
        return files;
    }

    /** The move replaces a link of the target's name, where a write would follow it out of the folder. */
    private Outcome download(Wanted file, Meter meter) throws IOException {
        Path partial = file.target().resolveSibling("." + UUID.randomUUID() + ".part");
        StageFiles.Download download = stages.download(order.root().append(file.path()));
        try (InputStream content = meter.counting(download.content())) {
            if (Files.copy(content, partial) != download.size()) {
                throw new IOException("The download of " + file.path() + " was cut short.");
            }
            Files.move(partial, file.target(), StandardCopyOption.ATOMIC_MOVE);
            return new Outcome(file.target(), download.size());
        } catch (FileSystemException e) {
            throw ClientPaths.explain(e);
        } finally {
            Files.deleteIfExists(partial);
        }
    }
}
