package dev.penstock.service.statements.transfers;

import dev.penstock.service.statements.files.ParallelFiles;
import dev.penstock.service.statements.session.Result;
import dev.penstock.service.statements.session.ResultTable;
import dev.penstock.service.statements.session.StatementControl;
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

/** Executes one GET in the client. As in Snowflake, every file lands directly in the target folder. */
final class GetExecutor {

    private record PlannedFile(String path, long size, Path target) {}

    private record Downloaded(Path target, long size) {}

    private final StageFiles stages;
    private final GetOptions options;

    GetExecutor(Statement.Get get, Namespace namespace, StageFiles stages) {
        this.stages = stages;
        this.options = GetOptions.of(get, namespace);
    }

    Result run(ClientPaths paths, StatementControl control) throws IOException {
        Path folder = paths.folder(options.get().localFolder());
        List<PlannedFile> files = plan(folder);
        if (Files.isRegularFile(folder)) {
            throw SqlException.invalid(folder + " is a file. GET needs the folder to write into.");
        }
        if (!Files.isDirectory(folder)) {
            Files.createDirectories(folder);
        }
        TransferProgress progress = new TransferProgress(
                control,
                files.size(),
                files.stream().mapToLong(PlannedFile::size).sum());
        return Result.of(new ResultTable<Downloaded>()
                .text("file", file -> file.target().getFileName().toString())
                .number("size", Downloaded::size)
                .text("status", file -> "DOWNLOADED")
                .text("message", file -> "")
                .of(ParallelFiles.inParallel(
                        files, options.parallel(), progress.counting((PlannedFile file) -> download(file, progress)))));
    }

    private List<PlannedFile> plan(Path folder) throws IOException {

        List<PlannedFile> files = new ArrayList<>();

        for (StageFiles.Entry file : options.files(stages)) {
            String name = file.path().substring(file.path().lastIndexOf('/') + 1);
            Path target = ClientPaths.child(folder, name);
            if (name.equals(".") || name.equals("..") || !folder.equals(target.getParent())) {
                throw SqlException.invalid(file.path() + " cannot be the name of a file in " + folder + ".");
            }
            files.add(new PlannedFile(file.path(), file.size(), target));
        }
        return files;
    }

    /**
     * Downloads to a temporary file and renames it. That replaces a symbolic link at the target, which a write would
     * follow.
     */
    private Downloaded download(PlannedFile file, TransferProgress progress) throws IOException {
        Path partial = file.target().resolveSibling("." + UUID.randomUUID() + ".part");
        StageFiles.Download download = stages.download(options.root().append(file.path()));
        try (InputStream content = progress.counting(download.content())) {
            if (Files.copy(content, partial) != download.size()) {
                throw new IOException("The download of " + file.path() + " was cut short.");
            }
            Files.move(partial, file.target(), StandardCopyOption.ATOMIC_MOVE);
            return new Downloaded(file.target(), download.size());
        } catch (FileSystemException e) {
            throw ClientPaths.explain(e);
        } finally {
            Files.deleteIfExists(partial);
        }
    }
}
