package dev.penstock.store.segments;

import dev.penstock.objectstore.access.Location;
import dev.penstock.objectstore.access.ObjectInfo;
import dev.penstock.objectstore.access.ObjectStore;
import dev.penstock.objectstore.access.ObjectWriter;
import dev.penstock.store.catalog.StoreException;
import dev.penstock.store.definitions.Table;
import dev.penstock.store.definitions.TableColumn;
import dev.penstock.store.leases.Lease;
import java.io.IOException;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The folder or bucket that holds segments. A segment's name starts with its lease, so clean-up can find it. */
public final class Warehouse {
    private static final String NUMBER = "(0|[1-9][0-9]{0,10})";
    private static final Pattern SEGMENT_KEY = Pattern.compile(NUMBER + "/" + NUMBER + "-" + NUMBER + "\\.arrow");

    /** A listed file whose name has the form of a segment's. */
    public record Listed(String key, long segmentId, long bytes) {}

    @FunctionalInterface
    public interface Visitor {
        void visit(Listed file) throws IOException;
    }

    private final ObjectStore objects;
    private final String root;

    /** Keeps segments under a key prefix that ends in a slash. */
    public Warehouse(ObjectStore objects, String root) {
        this.objects = objects;
        this.root = root;
    }

    public SegmentWriter writer(Lease lease, Table table) {
        return new SegmentWriter(this, lease, table);
    }

    public SegmentReader read(Segment segment, List<TableColumn> columns) throws IOException {
        ObjectInfo file = objects.stat(root + segment.key())
                .filter(found -> found.size() == segment.bytes())
                .orElseThrow(() -> new StoreException(
                        "Segment " + locate(segment) + " is missing or has the wrong size. Restore it from a backup."));
        return new SegmentReader(objects, file, columns);
    }

    public Location locate(Segment segment) {
        return objects.locate(root + segment.key());
    }

    /** Deletes all that was written under a lease, which must no longer be able to commit. */
    public void deleteAllOf(Lease lease) throws IOException {
        list(prefixOf(lease), file -> delete(file.key()));
    }

    /** Visits every segment's file, finished or not, and no other. */
    public void list(Visitor visitor) throws IOException {
        list("", visitor);
    }

    public void delete(String key) throws IOException {
        objects.delete(root + key);
    }

    /** Whether deleting segments frees room on the disk that a folder is on. */
    public boolean sharesDiskWith(Path other) throws IOException {
        return objects.locate(root).scheme() == Location.Scheme.FILE
                && Files.isDirectory(folder(""))
                && Files.getFileStore(folder("")).equals(Files.getFileStore(other));
    }

    /** The generations that have a folder. In a bucket, none has. */
    public List<Long> folders() throws IOException {
        if (objects.locate(root).scheme() != Location.Scheme.FILE || !Files.isDirectory(folder(""))) {
            return List.of();
        }
        try (Stream<Path> entries = Files.list(folder(""))) {
            return entries.filter(entry -> Files.isDirectory(entry, LinkOption.NOFOLLOW_LINKS))
                    .map(entry -> entry.getFileName().toString())
                    .filter(name -> name.matches(NUMBER))
                    .map(Long::valueOf)
                    .toList();
        }
    }

    public void deleteFolderIfEmpty(long generation) throws IOException {
        try {
            Files.deleteIfExists(folder(Long.toString(generation)));
        } catch (DirectoryNotEmptyException stillUsed) {
            // It holds retired segments, or files that are not ours.
        }
    }

    ObjectWriter create(String key) throws IOException {
        return objects.create(root + key);
    }

    static String keyOf(Lease lease, long segmentId) {
        return prefixOf(lease) + Lease.ordinalOf(segmentId) + ".arrow";
    }

    private void list(String prefix, Visitor visitor) throws IOException {
        objects.list(root + prefix, object -> {
            Matcher key = SEGMENT_KEY.matcher(object.key().substring(root.length()));
            if (key.matches() && Long.parseLong(key.group(3)) < Lease.CAPACITY) {
                long segmentId = Long.parseLong(key.group(2)) * Lease.CAPACITY + Long.parseLong(key.group(3));
                visitor.visit(new Listed(key.group(), segmentId, object.size()));
            }
        });
    }

    private Path folder(String name) {
        return Path.of("/", objects.locate(root + name).key());
    }

    private static String prefixOf(Lease lease) {
        return lease.generation() + "/" + lease.id() + "-";
    }
}
