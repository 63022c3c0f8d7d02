package dev.penstock.service.runtime.stages;

import dev.penstock.expressions.names.Options;
import dev.penstock.objectstore.access.Location;
import dev.penstock.objectstore.azure.SasToken;
import dev.penstock.objectstore.s3.S3Access;
import dev.penstock.service.runtime.secrets.SecretBox;
import dev.penstock.sql.parser.SqlParser;
import dev.penstock.sql.parser.SqlText;
import dev.penstock.sql.tree.Option;
import dev.penstock.sql.tree.SqlException;
import dev.penstock.store.definitions.Stage;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Validates, encrypts and decrypts the options inside a stage's {@code CREDENTIALS = (...)}. */
final class StageCredentials {
    private static final String KEY_ID = "AWS_KEY_ID";
    private static final String SECRET_KEY = "AWS_SECRET_KEY";
    private static final String SAS_TOKEN = "AZURE_SAS_TOKEN";

    private final SecretBox secrets;

    StageCredentials(SecretBox secrets) {
        this.secrets = secrets;
    }

    /** Tells the user which credentials an Azure or GCS stage takes. The text ends a sentence. */
    static String advice(Location.Scheme scheme) {
        return scheme == Location.Scheme.AZURE
                ? "a SAS token: CREDENTIALS = (AZURE_SAS_TOKEN = '...')."
                : "an HMAC key: CREDENTIALS = (AWS_KEY_ID = '<access ID>' AWS_SECRET_KEY = '<secret>').";
    }

    /** Validates and encrypts the options. Returns null for empty parentheses. */
    @Nullable
    String seal(List<Option> stated, Location.Scheme scheme) {
        if (stated.isEmpty()) {
            return null;
        }
        switch (scheme) {
            case AZURE -> readSasToken(stated);
            case GCS -> readHmacKey(stated);
            default -> readAwsIdentity(stated);
        }
        return secrets.seal(SqlText.options(stated));
    }

    S3Access.@Nullable Identity awsIdentity(Stage stage) {
        return unseal(stage).map(StageCredentials::readAwsIdentity).orElse(null);
    }

    S3Access.@Nullable Keys hmacKey(Stage stage) {
        return unseal(stage).map(StageCredentials::readHmacKey).orElse(null);
    }

    @Nullable
    SasToken sasToken(Stage stage) {
        return unseal(stage).map(StageCredentials::readSasToken).orElse(null);
    }

    private Optional<List<Option>> unseal(Stage stage) {
        return Optional.ofNullable(stage.sealedCredentials())
                .map(
                        text -> secrets.open(text)
                                .orElseThrow(
                                        () -> SqlException.invalid(
                                                "The credentials of stage " + stage.name()
                                                        + " were encrypted under another secret.key. Restore that file, or create the stage again.")))
                .map(SqlParser::parseOptions);
    }

    private static S3Access.Identity readAwsIdentity(List<Option> stated) {
        Options options = new Options(stated, "CREDENTIALS");
        options.refuse("applies only to an azure:// URL.", SAS_TOKEN);
        if (options.find("AWS_ROLE").isPresent()) {
            options.refuse("cannot be used with AWS_ROLE.", KEY_ID, SECRET_KEY, "AWS_TOKEN");
            String externalId = options.text("AWS_EXTERNAL_ID").orElse(null);
            options.finish();
            return options.parsed("AWS_ROLE", arn -> new S3Access.Role(arn, externalId))
                    .orElseThrow();
        }
        return readKeys(stated, options, nonBlank(options, "AWS_TOKEN").orElse(null));
    }

    private static S3Access.Keys readHmacKey(List<Option> stated) {
        Options options = new Options(stated, "CREDENTIALS");
        refuseAllBut(stated, options, Location.Scheme.GCS, KEY_ID, SECRET_KEY);
        return readKeys(stated, options, null);
    }

    private static SasToken readSasToken(List<Option> stated) {
        Options options = new Options(stated, "CREDENTIALS");
        refuseAllBut(stated, options, Location.Scheme.AZURE, SAS_TOKEN);
        return options.parsed(SAS_TOKEN, SasToken::new).orElseThrow();
    }

    private static void refuseAllBut(List<Option> stated, Options options, Location.Scheme scheme, String... taken) {
        options.refuse(
                "does not apply to " + scheme.prefix() + " URLs, which take " + advice(scheme),
                stated.stream()
                        .map(Option::name)
                        .filter(name -> !List.of(taken).contains(name))
                        .toArray(String[]::new));
    }

    private static S3Access.Keys readKeys(List<Option> stated, Options options, @Nullable String token) {
        Optional<String> id = nonBlank(options, KEY_ID);
        Optional<String> secret = nonBlank(options, SECRET_KEY);
        options.finish();
        if (id.isEmpty() || secret.isEmpty()) {
            throw SqlException.invalid(
                    "CREDENTIALS needs both AWS_KEY_ID and AWS_SECRET_KEY.",
                    stated.get(0).position());
        }
        return new S3Access.Keys(id.get(), secret.get(), token);
    }

    private static Optional<String> nonBlank(Options options, String name) {
        return options.text(name).filter(text -> !text.isBlank());
    }
}
