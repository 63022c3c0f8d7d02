package dev.penstock.service.faults;

import dev.penstock.objectstore.folder.Disk;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;

/**
 * Makes each change to a real folder, where readers see it at once, and remembers what has been synced. It promises
 * no more than POSIX does: syncing a file keeps its bytes but not its name, and syncing a folder keeps only the names
 * in it. For one thread at a time.
 */
final class SimulatedDisk implements Disk {
    private sealed interface Entry {}

    private static final class File implements Entry {
        final ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        int syncedBytes;
    }

    private static final class Folder implements Entry {
        final Map<String, Entry> names = new HashMap<>();
        Map<String, Entry> syncedNames = Map.of();
    }

    /** How likely a change that was not synced is to outlast a power cut, and the dice that decide. */
    record Luck(double chance, Random dice) {
        static Luck none() {
            return new Luck(0, new Random(0));
        }

        boolean keeps() {
            return dice.nextDouble() < chance;
        }
    }

    private final Path root;
    private final Folder top = new Folder();

    SimulatedDisk(Path emptyFolder) {
        this.root = emptyFolder;
    }

    Path root() {
        return root;
    }

    /** Writes what would be found after a power cut into an empty folder. This disk stays as it is. */
    SimulatedDisk afterPowerCut(Path emptyFolder, Luck luck) throws IOException {
        SimulatedDisk found = new SimulatedDisk(emptyFolder);
        found.recover(top, emptyFolder, luck);
        return found;
    }

    @Override
    public NewFile createFile(Path path) throws IOException {
        NewFile real = REAL.createFile(path);
        File file = new File();
        namesBeside(path).put(nameOf(path), file);
        return new NewFile() {
            @Override
            public void write(ByteBuffer bytes) throws IOException {
                file.bytes.write(bytes.array(), bytes.arrayOffset() + bytes.position(), bytes.remaining());
                real.write(bytes);
            }

            @Override
            public void sync() {
                file.syncedBytes = file.bytes.size();
            }

            @Override
            public void close() throws IOException {
                real.close();
            }
        };
    }

    @Override
    public void createFolder(Path path) throws IOException {
        REAL.createFolder(path);
        namesBeside(path).putIfAbsent(nameOf(path), new Folder());
    }

    @Override
    public void syncFolder(Path path) {
        Folder folder = folder(path);
        folder.syncedNames = Map.copyOf(folder.names);
    }

    @Override
    public void rename(Path from, Path to) throws IOException {
        REAL.rename(from, to);
        namesBeside(to).put(nameOf(to), namesBeside(from).remove(nameOf(from)));
    }

    @Override
    public void renameIfAbsent(Path from, Path to) throws IOException {
        REAL.renameIfAbsent(from, to);
        namesBeside(to).put(nameOf(to), namesBeside(from).remove(nameOf(from)));
    }

    @Override
    public void delete(Path path) throws IOException {
        if (Files.exists(path)) {
            REAL.delete(path);
            namesBeside(path).remove(nameOf(path));
        }
    }

    private void recover(Folder lost, Path into, Luck luck) throws IOException {
        Set<String> names = new TreeSet<>(lost.names.keySet());
        names.addAll(lost.syncedNames.keySet());
        for (String name : names) {
            Entry entry = (luck.keeps() ? lost.names : lost.syncedNames).get(name);
            if (entry instanceof Folder folder) {
                createFolder(into.resolve(name));
                recover(folder, into.resolve(name), luck);
            } else if (entry instanceof File file) {
                try (NewFile copy = createFile(into.resolve(name))) {
                    copy.write(remainsOf(file, luck));
                    copy.sync();
                }
            }
        }
        syncFolder(into);
    }

    /** Past its last sync, a file may end anywhere, and any sector of it may be zeros. */
    private static ByteBuffer remainsOf(File file, Luck luck) {
        int sector = 512;
        byte[] bytes = file.bytes.toByteArray();
        for (int start = file.syncedBytes; start < bytes.length; start += sector) {
            if (!luck.keeps()) {
                Arrays.fill(bytes, start, Math.min(start + sector, bytes.length), (byte) 0);
            }
        }
        return ByteBuffer.wrap(
                bytes, 0, luck.keeps() ? bytes.length : luck.dice().nextInt(file.syncedBytes, bytes.length + 1));
    }

    private Folder folder(Path path) {
        return path.equals(root) ? top : (Folder) namesBeside(path).get(nameOf(path));
    }

    private Map<String, Entry> namesBeside(Path path) {
        return folder(path.getParent()).names;
    }

    private static String nameOf(Path path) {
        return path.getFileName().toString();
    }
}
