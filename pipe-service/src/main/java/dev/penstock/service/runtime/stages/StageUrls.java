package dev.penstock.service.runtime.stages;

import dev.penstock.objectstore.access.Location;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Normalises the stage URLs that users write into the one form that is stored and compared. */
final class StageUrls {
    private static final String PATH = "(?:/(?<key>.*))?";
    private static final String BUCKET_AND_PATH = "(?<bucket>[a-z0-9._-]+)" + PATH;
    private static final Pattern S3 = Pattern.compile("(?is)(?:s3|s3compat|s3gov|s3china)://" + BUCKET_AND_PATH);
    private static final Pattern GCS = Pattern.compile("(?is)(?:gcs|gs)://" + BUCKET_AND_PATH);

    /** The account may be followed by a DNS zone, and national clouds have other domains. */
    private static final Pattern AZURE = Pattern.compile("(?is)azure://(?<account>[a-z0-9]{3,24}(?:\\.z\\d{1,3})?)"
            + "\\.(?:blob|dfs)(?<domain>(?:\\.[a-z0-9]+(?:-[a-z0-9]+)*+){2,9})/(?<container>[$a-z0-9-]{3,63})" + PATH);

    private static final Pattern SAS_TOKEN = Pattern.compile("(?is)azure://.*[?&]sig=");
    private static final Pattern FOLDER = Pattern.compile("(?is)file://(.*)");
    private static final String CLOUD_EXAMPLES =
            "'s3://bucket/path/', 'gcs://bucket/path/' or 'azure://account.blob.core.windows.net/container/path/'";

    private StageUrls() {}

    static Location cloud(String url) {
        return cloud(url, CLOUD_EXAMPLES);
    }

    static String cloudOrFolder(String url, LocalFolders folders) {
        Matcher folder = FOLDER.matcher(url);
        return folder.matches()
                ? folders.resolve(folder.group(1))
                : cloud(url, "'file://folder/', " + CLOUD_EXAMPLES).toString();
    }

    private static Location cloud(String url, String examples) {
        if (SAS_TOKEN.matcher(url).lookingAt()) {
            throw new IllegalArgumentException("It holds a SAS token, and a URL is shown to all. Put the token in"
                    + " CREDENTIALS = (AZURE_SAS_TOKEN = '...').");
        }
        return bucket(Location.Scheme.S3, S3.matcher(url))
                .or(() -> bucket(Location.Scheme.GCS, GCS.matcher(url)))
                .or(() -> container(AZURE.matcher(url)))
                .orElseThrow(() -> new IllegalArgumentException("It must look like " + examples + "."));
    }

    private static Optional<Location> bucket(Location.Scheme scheme, Matcher url) {
        return url.matches() ? Optional.of(new Location(scheme, url.group("bucket"), key(url))) : Optional.empty();
    }

    /** Normalises to the form that Azure's events use: lower case, with the account's blob host. */
    private static Optional<Location> container(Matcher url) {
        if (!url.matches()) {
            return Optional.empty();
        }
        String container = url.group("account") + ".blob" + url.group("domain") + "/" + url.group("container");
        return Optional.of(new Location(Location.Scheme.AZURE, container.toLowerCase(Locale.ROOT), key(url)));
    }

    private static String key(Matcher url) {
        return Objects.toString(url.group("key"), "");
    }
}
