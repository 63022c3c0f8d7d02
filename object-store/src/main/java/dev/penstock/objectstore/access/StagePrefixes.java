package dev.penstock.objectstore.access;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** Stores internal stages in a bucket, each under {@code <root><id>/}. The root ends in a slash. */
public record StagePrefixes(ObjectStore bucket, String root) implements InternalStores {
    @Override
    public ObjectStore open(String id) {
        return new Stage(bucket, id, prefixOf(id));
    }

    @Override
    public List<String> ids() throws IOException {
        Set<String> ids = new TreeSet<>();
        bucket.list(
                root, object -> ids.add(object.key().substring(root.length()).split("/", 2)[0]));
        return ids.stream().filter(ID.asMatchPredicate()).toList();
    }

    @Override
    public void delete(String id) throws IOException {
        bucket.list(prefixOf(id), object -> bucket.delete(object.key()));
    }

    /** Does nothing: the bucket's lifecycle rule removes the parts of unfinished multipart uploads. */
    @Override
    public void discardUploads(Duration age) {}

    private String prefixOf(String id) {
        return root + InternalStores.requireId(id) + "/";
    }

    private record Stage(ObjectStore bucket, String id, String prefix) implements ObjectStore {
        @Override
        public void list(String start, Visitor visitor) throws IOException {
            int name = start.lastIndexOf('/') + 1;
            bucket.list(
                    inBucket(start.substring(0, name)) + start.substring(name),
                    object -> visitor.visit(inStage(object)));
        }

        @Override
        public Optional<ObjectInfo> stat(String key) throws IOException {
            return key.isEmpty() ? Optional.empty() : bucket.stat(inBucket(key)).map(this::inStage);
        }

        @Override
        public ObjectStream open(String key) throws IOException {
            try {
                return inStage(bucket.open(inBucket(key)));
            } catch (ObjectStoreException.Missing e) {
                throw new ObjectStoreException.Missing(locate(key));
            }
        }

        @Override
        public ObjectStream open(ObjectInfo version, long offset, long length) throws IOException {
            return inStage(bucket.open(version.withKey(inBucket(version.key())), offset, length));
        }

        @Override
        public ObjectWriter create(String key) throws IOException {
            return bucket.create(inBucket(InternalStores.requireFileName(key)));
        }

        @Override
        public void delete(String key) throws IOException {
            bucket.delete(inBucket(key));
        }

        @Override
        public void deleteIfUnchanged(String key, String etag) throws IOException {
            bucket.deleteIfUnchanged(inBucket(key), etag);
        }

        @Override
        public boolean isRemote() {
            return bucket.isRemote();
        }

        @Override
        public Location locate(String key) {
            return new Location(Location.Scheme.STAGE, id, key);
        }

        private String inBucket(String key) throws ObjectStoreException {
            return prefix + InternalStores.requirePath(key);
        }

        private ObjectInfo inStage(ObjectInfo object) {
            return object.withKey(object.key().substring(prefix.length()));
        }

        private ObjectStream inStage(ObjectStream stream) {
            return new ObjectStream() {
                @Override
                public ObjectInfo version() {
                    return inStage(stream.version());
                }

                @Override
                public int read() throws IOException {
                    return stream.read();
                }

                @Override
                public int read(byte[] target, int offset, int length) throws IOException {
                    return stream.read(target, offset, length);
                }

                @Override
                public void close() throws IOException {
                    stream.close();
                }
            };
        }
    }
}
