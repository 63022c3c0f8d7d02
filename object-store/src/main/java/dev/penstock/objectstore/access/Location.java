package dev.penstock.objectstore.access;

/**
 * The URL of an object, or a prefix of such URLs. The key is plain text, never escaped or normalized.
 *
 * <p>For the local file system, the bucket is empty and the key is an absolute path without its leading slash.
 */
public record Location(Scheme scheme, String bucket, String key) {
    public enum Scheme {
        S3("s3://"),
        GCS("gcs://"),
        /** Azure Blob Storage. The bucket is the account's host, a slash, and the container. */
        AZURE("azure://"),
        FILE("file://"),
        /**
         * An internal stage. The bucket is the stage's id, so that the URL does not reveal where the files are kept.
         */
        STAGE("stage://");

        private final String prefix;

        Scheme(String prefix) {
            this.prefix = prefix;
        }

        public String prefix() {
            return prefix;
        }

        /** Whether this is a user's cloud bucket or container, which has credentials and may send events. */
        public boolean isCloud() {
            return this != FILE && this != STAGE;
        }
    }

    /** Parses the form that {@link #toString} returns. */
    public static Location parse(String url) {
        for (Scheme scheme : Scheme.values()) {
            if (url.startsWith(scheme.prefix)) {
                String rest = url.substring(scheme.prefix.length());
                int slash = rest.indexOf('/', scheme == Scheme.AZURE ? rest.indexOf('/') + 1 : 0);
                return slash < 0
                        ? new Location(scheme, rest, "")
                        : new Location(scheme, rest.substring(0, slash), rest.substring(slash + 1));
            }
        }
        throw new IllegalArgumentException(
                "'" + url + "' does not start with s3://, gcs://, azure://, file:// or stage://.");
    }

    /** The root of this location's bucket or file system. */
    public Location root() {
        return new Location(scheme, bucket, "");
    }

    public Location append(String path) {
        return new Location(scheme, bucket, key + path);
    }

    @Override
    public String toString() {
        return scheme.prefix + bucket + "/" + key;
    }
}
