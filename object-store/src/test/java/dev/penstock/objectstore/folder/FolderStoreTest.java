package dev.penstock.objectstore.folder;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.penstock.objectstore.access.ObjectStore;
import dev.penstock.objectstore.access.ObjectStoreContract;
import dev.penstock.objectstore.access.ObjectStoreException.Changed;
import dev.penstock.objectstore.access.ObjectStoreException.Missing;
import dev.penstock.objectstore.access.ObjectStoreException.Unavailable;
import dev.penstock.objectstore.access.ObjectStoreException.Unreadable;
import dev.penstock.objectstore.access.ObjectStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FolderStoreTest extends ObjectStoreContract {
    private static final FileTime LONG_AGO = FileTime.from(Instant.parse("2020-01-01T00:00:00Z"));

    @TempDir
    Path folder;

    @Test
    void aFolderIsListedInOrderOfName() throws IOException {
        for (int number = 0; number < 50; number++) {
            put(number * 37 % 50 + ".csv", new byte[1]);
        }
        List<String> keys = new ArrayList<>();

        store().list(key(""), file -> keys.add(file.key()));

        assertThat(keys).hasSize(50).isSorted();
    }

    @Override
    protected ObjectStore store() {
        return new FolderStore();
    }

    @Override
    protected String key(String name) {
        return folder.toString().substring(1) + "/" + name;
    }

    @Override
    protected void put(String name, byte[] content) throws IOException {
        Path file = folder.resolve(name);
        Files.createDirectories(file.getParent());
        Files.write(file, content);
    }

    @Test
    void aRestoredFileIsACopyOnlyWhileItKeepsItsDate() throws IOException {
        put("a", "hello");
        String original = stat("a").etag();
        Path copy = Files.copy(folder.resolve("a"), folder.resolve("copy"), StandardCopyOption.COPY_ATTRIBUTES);
        Path restored = Files.move(copy, folder.resolve("a"), StandardCopyOption.REPLACE_EXISTING);

        assertThat(stat("a").etag()).isNotEqualTo(original);
        assertThat(store().isSameOrCopy(original, stat("a").etag())).isTrue();
        Files.setLastModifiedTime(restored, LONG_AGO);
        assertThat(store().isSameOrCopy(original, stat("a").etag())).isFalse();
    }

    @ParameterizedTest
    @ValueSource(strings = {"overwritten", "grown", "shrunk", "deleted", "swapped for a twin"})
    void aFileThatChangesDuringAReadNeverGivesItsLastByte(String change) throws IOException {
        put("a", "0123456789");
        put("twin", "9876543210");
        Path file = Files.setLastModifiedTime(folder.resolve("a"), LONG_AGO);
        Path twin = Files.setLastModifiedTime(folder.resolve("twin"), LONG_AGO);

        try (ObjectStream stream = store().open(key("a"))) {
            assertThat(stream.readNBytes(5)).asString(UTF_8).isEqualTo("01234");
            switch (change) {
                case "overwritten" -> put("a", "abcdefghij");
                case "grown" -> Files.writeString(file, "more", StandardOpenOption.APPEND);
                case "shrunk" -> put("a", "012");
                case "deleted" -> Files.delete(file);
                default -> Files.move(twin, file, StandardCopyOption.REPLACE_EXISTING);
            }

            assertThatThrownBy(() -> stream.readNBytes(5)).isInstanceOf(Changed.class);
            assertThatThrownBy(stream::readAllBytes).isInstanceOf(Changed.class);
        }
    }

    @Test
    void anEmptyFileThatGrowsAfterItIsOpenedIsChanged() throws IOException {
        put("a", "");

        try (ObjectStream stream = store().open(key("a"))) {
            put("a", "late");

            assertThatThrownBy(stream::readAllBytes).isInstanceOf(Changed.class);
        }
    }

    @Test
    void aListingFollowsLinksButNotInCircles() throws IOException {
        put("real/a", "x");
        Files.createSymbolicLink(folder.resolve("to-folder"), Path.of("real"));
        Files.createSymbolicLink(folder.resolve("to-file"), Path.of("real/a"));
        Files.createSymbolicLink(folder.resolve("real/up"), Path.of(".."));
        Files.createSymbolicLink(folder.resolve("dangling"), Path.of("absent"));
        Files.createSymbolicLink(folder.resolve("itself"), Path.of("itself"));

        assertThat(list("")).containsExactlyInAnyOrder("real/a", "to-folder/a", "to-file");
        assertThatThrownBy(() -> read("itself")).isInstanceOf(Unreadable.class);
    }

    @Test
    void aListingOutlivesFilesAndFoldersThatVanish() throws IOException {
        List<String> names = List.of("a", "b", "c/d", "e/f");
        for (String name : names) {
            put(name, "x");
        }
        List<String> seen = new ArrayList<>();

        store().list(key(""), object -> {
            seen.add(object.key());
            for (String name : List.of("a", "b", "c/d", "c", "e/f", "e")) {
                Files.deleteIfExists(folder.resolve(name));
            }
        });

        assertThat(seen).hasSize(1);
    }

    @Test
    void whatIsForbiddenHidesNothingElse() throws IOException {
        put("locked/a", "x");
        put("open/b", "x");
        put("open/locked", "x");
        Files.setPosixFilePermissions(folder.resolve("open/locked"), Set.of());
        Path locked = Files.setPosixFilePermissions(folder.resolve("locked"), Set.of());
        try {
            assumeFalse(Files.isReadable(locked), "Permissions do not bind root.");

            assertThat(list("")).containsExactlyInAnyOrder("open/b", "open/locked");
            assertThatThrownBy(() -> list("locked/"))
                    .isInstanceOf(Unavailable.class)
                    .hasMessageContaining("denied");
            assertThatThrownBy(() -> read("open/locked"))
                    .isInstanceOf(Unreadable.class)
                    .hasMessageContaining("denied");
        } finally {
            Files.setPosixFilePermissions(locked, PosixFilePermissions.fromString("rwx------"));
        }
    }

    @Test
    void nothingLiesBelowAFile() throws IOException {
        put("a", "x");

        assertThat(list("a/")).isEmpty();
        assertThat(list("a/b/")).isEmpty();
        assertThatThrownBy(() -> read("a/b/c")).isInstanceOf(Missing.class);
        assertThatThrownBy(() -> store().create(key("a/b")))
                .isInstanceOf(Unavailable.class)
                .hasMessageContaining("is in the way");
    }

    @Test
    void aFolderIsNoObjectToDelete() throws IOException {
        Path empty = Files.createDirectory(folder.resolve("empty"));

        store().delete(key("empty"));

        assertThat(empty).isDirectory();
    }

    @Test
    void aKeyThatCannotBeAPathIsUnreadable() {
        assertThatThrownBy(() -> read("a\0b")).isInstanceOf(Unreadable.class).hasMessageContaining("not a valid path");
    }
}
