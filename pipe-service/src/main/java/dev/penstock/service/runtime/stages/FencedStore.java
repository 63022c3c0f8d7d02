package dev.penstock.service.runtime.stages;

import dev.penstock.objectstore.access.Location;
import dev.penstock.objectstore.access.ObjectInfo;
import dev.penstock.objectstore.access.ObjectStore;
import dev.penstock.objectstore.access.ObjectStoreException.Unreadable;
import dev.penstock.objectstore.access.ObjectStream;
import dev.penstock.objectstore.access.ObjectWriter;
import java.io.IOException;
import java.util.Optional;

/** A bucket in which what lies outside the fence is neither listed nor touched: a stage may hold a blocked folder. */
record FencedStore(ObjectStore bucket, Fence fence) implements ObjectStore {
    @Override
    public void list(String prefix, Visitor visitor) throws IOException {
        bucket.list(prefix, object -> {
            if (fence.objection(locate(object.key())).isEmpty()) {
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
    public Location locate(String key) {
        return bucket.locate(key);
    }

    private ObjectStore admit(String key) throws Unreadable {
        Optional<String> objection = fence.objection(locate(key));
        if (objection.isPresent()) {
            throw new Unreadable(objection.get(), null);
        }
        return bucket;
    }
}
