package dev.penstock.service.runtime.stages;

import dev.penstock.objectstore.access.Location;
import dev.penstock.objectstore.access.ObjectInfo;
import dev.penstock.objectstore.access.ObjectStore;
import dev.penstock.objectstore.access.ObjectStoreException.Unreadable;
import dev.penstock.objectstore.access.ObjectStream;
import dev.penstock.objectstore.access.ObjectWriter;
import java.io.IOException;
import java.util.Optional;

/**
 * A bucket restricted to what a storage integration allows, since a stage may contain a blocked folder. Other objects
 * are left out of listings, and any access to them fails.
 */
record RestrictedStore(ObjectStore bucket, LocationPolicy policy) implements ObjectStore {
    @Override
    public void list(String prefix, Visitor visitor) throws IOException {
        bucket.list(prefix, object -> {
            if (policy.violation(locate(object.key())).isEmpty()) {
                visitor.visit(object);
            }
        });
    }

    @Override
    public Optional<ObjectInfo> stat(String key) throws IOException {
        return admit(key).stat(key);
    }

    @Override
    public ObjectStream open(String key) throws IOException {
        return admit(key).open(key);
    }

    @Override
    public ObjectStream open(ObjectInfo version, long offset, long length) throws IOException {
        return admit(version.key()).open(version, offset, length);
    }

    @Override
    public ObjectWriter create(String key) throws IOException {
        return admit(key).create(key);
    }

    @Override
    public void delete(String key) throws IOException {
        admit(key).delete(key);
    }

    @Override
    public void deleteIfUnchanged(String key, String etag) throws IOException {
        admit(key).deleteIfUnchanged(key, etag);
    }

    @Override
    public boolean isRemote() {
        return bucket.isRemote();
    }

    @Override
    public Location locate(String key) {
        return bucket.locate(key);
    }

    private ObjectStore admit(String key) throws Unreadable {
        Optional<String> violation = policy.violation(locate(key));
        if (violation.isPresent()) {
            throw new Unreadable(violation.get(), null);
        }
        return bucket;
    }
}
