package dev.penstock.service.faults;

import dev.penstock.objectstore.folder.Disk;
import dev.penstock.service.faults.Step.Kind;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.commons.io.function.IORunnable;

/** One process's view of a disk, in which every change is a step that may fail. */
record FaultyDisk(SimulatedDisk disk, Steps steps) implements Disk {
    @Override
    public NewFile createFile(Path path) throws IOException {
        AtomicReference<NewFile> created = new AtomicReference<>();
        take(Kind.CREATE_FILE, path, () -> created.set(disk.createFile(path)));
        NewFile file = created.get();
        return new NewFile() {
            /** In two steps, so that a write can also fail half done. */
            @Override
            public void write(ByteBuffer bytes) throws IOException {
                int end = bytes.limit();
                take(Kind.WRITE, path, () -> file.write(bytes.limit((bytes.position() + end) / 2)));
                take(Kind.WRITE, path, () -> file.write(bytes.limit(end)));
            }

            @Override
            public void sync() throws IOException {
                take(Kind.SYNC_FILE, path, file::sync);
            }

            @Override
            public void close() throws IOException {
                file.close();
            }
        };
    }

    @Override
    public void createFolder(Path folder) throws IOException {
        take(Kind.CREATE_FOLDER, folder, () -> disk.createFolder(folder));
    }

    @Override
    public void syncFolder(Path folder) throws IOException {
        if (folder.startsWith(disk.root())) {
            take(Kind.SYNC_FOLDER, folder, () -> disk.syncFolder(folder));
        }
    }

    @Override
    public void rename(Path from, Path to) throws IOException {
        take(Kind.RENAME, to, () -> disk.rename(from, to));
    }

    @Override
    public void renameIfAbsent(Path from, Path to) throws IOException {
        take(Kind.RENAME, to, () -> disk.renameIfAbsent(from, to));
    }

    @Override
    public void delete(Path path) throws IOException {
        take(Kind.DELETE, path, () -> disk.delete(path));
    }

    /** An upload's random name is left out, so that its steps are the same in every run. */
    private void take(Kind kind, Path path, IORunnable effect) throws IOException {
        steps.take(kind, "/" + disk.root().relativize(path).toString().replaceAll("[0-9a-f-]{36}", "*"), effect);
    }
}
