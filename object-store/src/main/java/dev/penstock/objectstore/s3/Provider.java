package dev.penstock.objectstore.s3;

import dev.penstock.objectstore.access.Location;

/** The flavour of the S3 API that a bucket is reached through. */
enum Provider {
    /** AWS, or an S3-compatible server. */
    S3(Location.Scheme.S3),
    /** Google Cloud Storage's XML API, which differs slightly and never gets this machine's AWS credentials. */
    GCS(Location.Scheme.GCS);

    private final Location.Scheme scheme;

    Provider(Location.Scheme scheme) {
        this.scheme = scheme;
    }

    Location locate(String bucket, String key) {
        return new Location(scheme, bucket, key);
    }
}
