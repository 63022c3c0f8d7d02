package dev.penstock.objectstore.folder;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.objectstore.access.ObjectInfo;
import dev.penstock.objectstore.access.ObjectStore;
import dev.penstock.objectstore.access.ObjectStoreException.Unreadable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A confined store does all that a free one does inside its roots, and nothing outside them. */
class LocalRootsTest extends FolderStoreTest {
    private ObjectStore store;

    @BeforeEach
    void confineToTheWholeFolder() {
        confineTo("");
    }

    @Override
    protected ObjectStore store() {
        return store;
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "root-2/private",
                "root-2/absent",
                "root/../root-2/private",
                "root/to-file",
                "root/to-folder/private",
                "root/to-folder/new/file",
                "root/absent/../to-folder/private"
            })
    void aKeyThatLeadsOutsideIsRefused(String name) throws IOException {
        makeRootWithLinksOut();
        String key = key(name);

        assertRefused(() -> store.stat(key));
        assertRefused(() -> store.open(key));
        assertRefused(() -> store.open(new ObjectInfo(key, 1, "etag", Instant.EPOCH), 0, 1));
        assertRefused(() -> store.create(key));
        assertRefused(() -> store.delete(key));
        assertThat(folder.resolve("root-2/private")).hasContent("private");
    }

    @Test
    void whatLeadsOutsideIsNotListed() throws IOException {
        makeRootWithLinksOut();

        for (String prefix : List.of("", "root", "root/")) {
            assertThat(list(prefix)).as(prefix).containsExactly("root/a");
        }
        for (String prefix : List.of("root-2/", "root/../root-2/", "root/to-folder/")) {
            assertThat(list(prefix)).as(prefix).isEmpty();
        }
    }

    @Test
    void aLinkFromOneRootToAnotherIsFollowed() throws IOException {
        makeRootWithLinksOut();
        confineTo("root", "root-2");

        assertThat(list("root/")).containsExactlyInAnyOrder("root/a", "root/to-file", "root/to-folder/private");
        assertThat(read("root/to-file")).asString(UTF_8).isEqualTo("private");
    }

    @Test
    void aLinkFromOutsideCanBeReadButNotDeleted() throws IOException {
        makeRootWithLinksOut();
        Path link = Files.createSymbolicLink(folder.resolve("root-2/in"), folder.resolve("root/a"));

        assertThat(read("root-2/in")).asString(UTF_8).isEqualTo("public");
        assertRefused(() -> store.delete(key("root-2/in")));
        assertThat(link).isSymbolicLink();
    }

    @Test
    void aDanglingLinkIsNotWrittenThrough() throws IOException {
        makeRootWithLinksOut();
        Path target = folder.resolve("root-2/new");
        Files.createSymbolicLink(folder.resolve("root/dangling"), target);

        assertThatThrownBy(() -> store.create(key("root/dangling"))).hasMessageContaining("is in the way");
        assertThat(target).doesNotExist();
    }

    @Test
    void aRootMayBeALinkThatIsMadeLater() throws IOException {
        confineTo("above/root");
        assertThat(store.stat(key("above/root/a"))).isEmpty();

        put("disk/a", "hello");
        Files.createDirectory(folder.resolve("above"));
        Files.createSymbolicLink(folder.resolve("above/root"), folder.resolve("disk"));

        assertThat(list("above")).containsExactly("above/root/a");
        assertThat(read("above/root/a")).asString(UTF_8).isEqualTo("hello");
    }

    @Test
    void noRootsAdmitNothing() throws IOException {
        put("a", "x");
        confineTo();

        assertThat(list("")).isEmpty();
        assertRefused(() -> read("a"));
    }

    private void makeRootWithLinksOut() throws IOException {
        put("root/a", "public");
        put("root-2/private", "private");
        Files.createSymbolicLink(folder.resolve("root/to-file"), folder.resolve("root-2/private"));
        Files.createSymbolicLink(folder.resolve("root/to-folder"), folder.resolve("root-2"));
        confineTo("root");
    }

    private void confineTo(String... roots) {
        store = new FolderStore(Stream.of(roots).map(folder::resolve).toList());
    }

    private static void assertRefused(ThrowingCallable work) {
        assertThatThrownBy(work).isInstanceOf(Unreadable.class).hasMessageContaining("local-roots");
    }
}
