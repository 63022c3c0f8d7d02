package dev.penstock.service.stages;

import static java.util.Objects.requireNonNull;

import dev.penstock.copy.binding.Options;
import dev.penstock.objectstore.access.Location;
import dev.penstock.objectstore.access.ObjectStore;
import dev.penstock.objectstore.folder.FolderStore;
import dev.penstock.objectstore.s3.S3Access;
import dev.penstock.objectstore.s3.S3Stores;
import dev.penstock.service.secrets.SecretBox;
import dev.penstock.sql.parser.SqlParser;
import dev.penstock.sql.parser.SqlText;
import dev.penstock.sql.tree.Option;
import dev.penstock.sql.tree.SqlException;
import dev.penstock.store.definitions.QualifiedName;
import dev.penstock.store.definitions.Stage;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Defines stages from their options, and opens the stores that they name. Neither contacts a store. */
public final class Stages implements AutoCloseable {
    private static final Pattern URL =
            Pattern.compile("(?is)(?:file://(.*)|(?:s3|s3compat|s3gov|s3china)://([a-z0-9._-]+)(?:/(.*))?)");

    private final LocalFolders folders;
    private final SecretBox secrets;
    private final FolderStore folderStore;
    private final S3Stores buckets = new S3Stores();

    public Stages(LocalFolders folders, SecretBox secrets) {
        this.folders = folders;
        this.secrets = secrets;
        this.folderStore = new FolderStore(folders.roots());
    }

    /** Reads the options that say where a stage is and how to get in. */
    public Stage define(QualifiedName name, Options options, String fileFormat, String comment) {
        options.refuse("is not supported yet.", "STORAGE_INTEGRATION", "ENCRYPTION", "DIRECTORY");
        String url = options.parsed("URL", this::canonicalUrl)
                .orElseThrow(() -> options.invalid(
                        "URL", "A stage needs a URL, such as 's3://bucket/path/' or 'file://landing/'."));
        if (Location.parse(url).scheme() == Location.Scheme.FILE) {
            options.refuse("does not apply to a folder.", "REGION", "ENDPOINT", "CREDENTIALS");
        }
        Optional<List<Option>> credentials = options.nested("CREDENTIALS").filter(stated -> !stated.isEmpty());
        credentials.ifPresent(Stages::keys);
        return new Stage(
                name,
                url,
                options.parsed("REGION", region -> requireNonNull(new S3Access(region, null, null).region()))
                        .orElse(null),
                options.parsed("ENDPOINT", Stages::endpoint).orElse(null),
                credentials.map(SqlText::options).map(secrets::seal).orElse(null),
                fileFormat,
                comment);
    }

    public ObjectStore open(Stage stage) {
        Location location = Location.parse(stage.url());
        if (location.scheme() == Location.Scheme.FILE) {
            return folderStore;
        }
        S3Access.Keys keys = stage.sealedCredentials() == null
                ? null
                : keys(
                        SqlParser.parseOptions(
                                secrets.open(stage.sealedCredentials())
                                        .orElseThrow(
                                                () -> SqlException.invalid(
                                                        "The credentials of stage " + stage.name()
                                                                + " were encrypted under another secret.key. Restore that file, or create the stage again."))));
        return buckets.open(
                location.bucket(),
                new S3Access(stage.region(), stage.endpoint() == null ? null : URI.create(stage.endpoint()), keys));
    }

    @Override
    public void close() {
        buckets.close();
    }

    private String canonicalUrl(String url) {
        Matcher parts = URL.matcher(url);
        if (!parts.matches()) {
            throw new IllegalArgumentException("It must look like 's3://bucket/path/' or 'file://folder/'.");
        }
        return parts.group(1) != null
                ? folders.resolve(parts.group(1))
                : new Location(Location.Scheme.S3, parts.group(2), Objects.toString(parts.group(3), "")).toString();
    }

    /** Snowflake's ENDPOINT is a bare host, and means HTTPS. */
    private static String endpoint(String stated) {
        try {
            URI endpoint = new URI(stated.contains("://") ? stated : "https://" + stated);
            return requireNonNull(new S3Access(null, endpoint, null).endpoint()).toString();
        } catch (URISyntaxException e) {
            throw new IllegalArgumentException("It must look like 'https://host' or 'http://host:port'.", e);
        }
    }

    private static S3Access.Keys keys(List<Option> credentials) {
        Options options = new Options(credentials, "CREDENTIALS");
        options.refuse(
                "is not supported yet. Leave CREDENTIALS out to use the role that Penstock runs under.", "AWS_ROLE");
        Optional<String> id = options.text("AWS_KEY_ID").filter(text -> !text.isBlank());
        Optional<String> secret = options.text("AWS_SECRET_KEY").filter(text -> !text.isBlank());
        Optional<String> token = options.text("AWS_TOKEN").filter(text -> !text.isBlank());
        options.finish();
        if (id.isEmpty() || secret.isEmpty()) {
            throw SqlException.invalid(
                    "CREDENTIALS needs both AWS_KEY_ID and AWS_SECRET_KEY.",
                    credentials.get(0).position());
        }
        return new S3Access.Keys(id.get(), secret.get(), token.orElse(null));
    }
}
