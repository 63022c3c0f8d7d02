package dev.penstock.objectstore.access;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.regex.Pattern;

/** The storage behind internal stages, each of which has an id. A stage's storage is created with its first file. */
public interface InternalStores {
    /** The valid form of a stage id. */
    Pattern ID = Pattern.compile("[a-z0-9-]+");

    ObjectStore open(String id);

    /** The ids of the stages that hold files. Stages that are now empty may be included. */
    List<String> ids() throws IOException;

    void delete(String id) throws IOException;

    /** Deletes the remains of unfinished uploads that are at least this old. */
    void discardUploads(Duration age) throws IOException;

    /** Rejects a key that could escape its stage. */
    static String requirePath(String key) throws ObjectStoreException {
        if (!KeySegments.isNormalized(key)) {
            throw new ObjectStoreException.Unreadable(
                    "'" + key + "' is not a path in a stage: a part of it is '.', '..' or empty.", null);
        }
        return key;
    }

    static String requireFileName(String key) throws ObjectStoreException {
        if (key.isEmpty() || key.endsWith("/")) {
            throw new ObjectStoreException.Unreadable("'" + key + "' names a folder, not a file.", null);
        }
        return key;
    }

    static String requireId(String id) {
        if (!ID.matcher(id).matches()) {
            throw new IllegalArgumentException("'" + id + "' is not the id of a stage.");
        }
        return id;
    }
}
