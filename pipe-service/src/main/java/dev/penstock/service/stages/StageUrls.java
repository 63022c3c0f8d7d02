package dev.penstock.service.stages;

import dev.penstock.objectstore.access.Location;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Brings the URLs that users write into the one spelling that is stored and compared. */
final class StageUrls {
    private static final Pattern BUCKET =
            Pattern.compile("(?is)(?:s3|s3compat|s3gov|s3china)://([a-z0-9._-]+)(?:/(.*))?");
    private static final Pattern FOLDER = Pattern.compile("(?is)file://(.*)");
    private static final Pattern OTHER_CLOUD = Pattern.compile("(?i)(gcs|azure)://");

    private StageUrls() {}

    static String bucket(String url) {
        return bucket(url, "'s3://bucket/path/'");
    }

    static String bucketOrFolder(String url, LocalFolders folders) {
        Matcher folder = FOLDER.matcher(url);
        return folder.matches()
                ? folders.resolve(folder.group(1))
                : bucket(url, "'s3://bucket/path/' or 'file://folder/'");
    }

    private static String bucket(String url, String examples) {
        Matcher parts = BUCKET.matcher(url);
        if (!parts.matches()) {
            throw new IllegalArgumentException("It must look like " + examples + "."
                    + (OTHER_CLOUD.matcher(url).lookingAt()
                            ? " Azure and Google Cloud Storage are not supported yet."
                            : ""));
        }
        return new Location(Location.Scheme.S3, parts.group(1), Objects.toString(parts.group(2), "")).toString();
    }
}
