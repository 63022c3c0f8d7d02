package dev.penstock.objectstore.folder;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.APPEND;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.objectstore.access.ObjectStore;
import dev.penstock.objectstore.access.ObjectStoreException.Changed;
import dev.penstock.objectstore.access.ObjectStoreException.Unfinished;
import dev.penstock.objectstore.access.ObjectStoreException.Unguarded;
import dev.penstock.objectstore.access.ObjectStream;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Reads and deletes that meet a file's writer at the worst moment. */
@EnabledOnOs(OS.LINUX)
class WritersInFoldersTest {
    private static final Callable<?> NOTHING = () -> "";

    @TempDir
    private Path folder;

    private ObjectStore store;
    private Path file;
    private String key;
    private String etag;

    @BeforeEach
    void writeFile() throws IOException {
        store = FolderStore.forLanding(List.of(folder));
        file = Files.writeString(folder.resolve("a.csv"), "1,a\n");
        key = file.toString().substring(1);
        etag = store.stat(key).orElseThrow().etag();
    }

    @Test
    void anOpenFileIsReadOnlyBetweenLines() throws IOException {
        try (OutputStream writer = Files.newOutputStream(file, APPEND)) {
            assertThat(read()).isEqualTo("1,a\n");
            writer.write("2,b".getBytes(UTF_8));
            assertThatThrownBy(this::read).isInstanceOf(Unfinished.class);
        }
        assertThat(read()).isEqualTo("1,a\n2,b");
    }

    @Test
    void aFileThatAnotherProcessHoldsOpenInSilenceIsNotDeleted() throws Exception {
        Process writer = new ProcessBuilder("cat")
                .redirectOutput(ProcessBuilder.Redirect.appendTo(file.toFile()))
                .start();
        try {
            assertThatThrownBy(() -> store.deleteIfUnchanged(key, etag)).isInstanceOf(Unfinished.class);
        } finally {
            writer.getOutputStream().close();
            writer.waitFor();
        }
        store.deleteIfUnchanged(key, etag);
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void aFileThatIsReplacedAfterTheCheckKeepsItsName() {
        ObjectStore racing = aroundRename(this::replace, NOTHING);

        assertThatThrownBy(() -> racing.deleteIfUnchanged(key, etag)).isInstanceOf(Changed.class);
        assertThat(file).hasContent("2,new");
        assertThat(folder.toFile().list()).containsExactly("a.csv");
    }

    @Test
    void aWriterThatOpensTheFileAfterTheCheckKeepsIt() throws IOException {
        List<OutputStream> opened = new ArrayList<>();
        ObjectStore racing = aroundRename(() -> opened.add(Files.newOutputStream(file, APPEND)), NOTHING);

        assertThatThrownBy(() -> racing.deleteIfUnchanged(key, etag)).isInstanceOf(Unfinished.class);
        try (OutputStream writer = opened.get(0)) {
            writer.write("2,b\n".getBytes(UTF_8));
        }
        assertThat(read()).isEqualTo("1,a\n2,b\n");
    }

    @Test
    void afterACrashAListingDeletesTheExpectedVersion() throws IOException {
        assertThatThrownBy(() -> aroundRename(NOTHING, this::crash).deleteIfUnchanged(key, etag))
                .hasMessage("crash");

        assertThat(list()).isEmpty();
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void afterACrashAListingRestoresAnyOtherVersionOnceItsNameIsFree() throws IOException {
        assertThatThrownBy(() -> aroundRename(this::replace, this::crash).deleteIfUnchanged(key, etag))
                .hasMessage("crash");
        Files.writeString(file, "3,newest");

        assertThat(list()).containsExactly(key);
        assertThat(read()).isEqualTo("3,newest");
        Files.delete(file);
        assertThat(list()).containsExactly(key);
        assertThat(read()).isEqualTo("2,new");
    }

    @Test
    void aNameThatLeavesNoRoomForTheHiddenPrefixIsRefusedAsUnguarded() throws IOException {
        String longKey =
                Files.move(file, folder.resolve("a".repeat(250))).toString().substring(1);

        assertThatThrownBy(() -> store.deleteIfUnchanged(longKey, etag)).isInstanceOf(Unguarded.class);
    }

    private Path replace() throws IOException {
        return Files.move(Files.writeString(folder.resolve("next"), "2,new"), file, StandardCopyOption.ATOMIC_MOVE);
    }

    private Void crash() {
        throw new IllegalStateException("crash");
    }

    /** A store on the real disk, on which something happens just before and just after a rename. */
    private ObjectStore aroundRename(Callable<?> before, Callable<?> after) {
        Disk disk = (Disk) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {Disk.class}, (proxy, method, arguments) -> {
                    boolean renames = method.getName().equals("rename");
                    (renames ? before : NOTHING).call();
                    Object result = method.invoke(Disk.REAL, arguments);
                    (renames ? after : NOTHING).call();
                    return result;
                });
        return new FolderStore(List.of(folder), disk);
    }

    private String read() throws IOException {
        try (ObjectStream stream = store.open(key)) {
            return new String(stream.readAllBytes(), UTF_8);
        }
    }

    private List<String> list() throws IOException {
        List<String> keys = new ArrayList<>();
        store.list(folder.toString().substring(1) + "/", object -> keys.add(object.key()));
        return keys;
    }
}
