package dev.penstock.objectstore.folder;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.objectstore.access.ObjectStore;
import dev.penstock.objectstore.access.ObjectStoreContract;
import dev.penstock.objectstore.access.ObjectStoreException.Unreadable;
import dev.penstock.objectstore.access.ObjectWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StageFolderTest extends ObjectStoreContract {
    @TempDir
    Path folder;

    private ObjectStore stage;

    @BeforeEach
    void openStage() throws IOException {
        stage = new StageFolders(folder).open("one");
    }

    @Override
    protected ObjectStore store() {
        return stage;
    }

    @Override
    protected String key(String name) {
        return name;
    }

    @Override
    protected void put(String name, byte[] content) throws IOException {
        Path file = folder.resolve("one").resolve(name);
        Files.createDirectories(file.getParent());
        Files.write(file, content);
    }

    @Test
    void anUnfinishedOverwriteLeavesTheOldFile() throws IOException {
        put("a", "old");

        try (ObjectWriter writer = stage.create("a")) {
            writer.write(new byte[MEBIBYTE]);
            assertThat(folder.resolve("one/a")).hasContent("old");
        }

        assertThat(folder.resolve("one/a")).hasContent("old");
    }

    @ParameterizedTest
    @ValueSource(strings = {"../two/a", "x/../../two/a", "/a", "./a", "x//a", ".."})
    void noKeyLeavesTheStage(String key) {
        assertThatThrownBy(() -> stage.create(key)).isInstanceOf(Unreadable.class);
        assertThatThrownBy(() -> stage.open(key)).isInstanceOf(Unreadable.class);
        assertThatThrownBy(() -> stage.delete(key)).isInstanceOf(Unreadable.class);
        assertThatThrownBy(() -> stage.list(key + "/", file -> {})).isInstanceOf(Unreadable.class);
    }

    @Test
    void aFileCanTakeTheNameOfAnEmptiedFolder() throws IOException {
        put("a/b/c", "deep");
        stage.delete("a/b/c");

        try (ObjectWriter writer = stage.create("a")) {
            writer.finish();
        }

        assertThat(stage.stat("a")).isPresent();
        assertThat(stage.locate("a")).hasToString("stage://one/a");
    }
}
