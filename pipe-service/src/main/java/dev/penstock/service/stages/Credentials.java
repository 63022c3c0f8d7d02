package dev.penstock.service.stages;

import dev.penstock.copy.binding.Options;
import dev.penstock.objectstore.s3.S3Access;
import dev.penstock.service.secrets.SecretBox;
import dev.penstock.sql.parser.SqlParser;
import dev.penstock.sql.parser.SqlText;
import dev.penstock.sql.tree.Option;
import dev.penstock.sql.tree.SqlException;
import dev.penstock.store.definitions.Stage;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What stands inside {@code CREDENTIALS = (...)}, which is stored encrypted. */
final class Credentials {
    private final SecretBox secrets;

    Credentials(SecretBox secrets) {
        this.secrets = secrets;
    }

    /** Checks them and encrypts them; null for empty parentheses. */
    @Nullable
    String seal(List<Option> stated) {
        if (stated.isEmpty()) {
            return null;
        }
        read(stated);
        return secrets.seal(SqlText.options(stated));
    }

    S3Access.@Nullable Identity of(Stage stage) {
        if (stage.sealedCredentials() == null) {
            return null;
        }
        String text = secrets.open(stage.sealedCredentials())
                .orElseThrow(() -> SqlException.invalid("The credentials of stage " + stage.name()
                        + " were encrypted under another secret.key. Restore that file, or create the stage again."));
        return read(SqlParser.parseOptions(text));
    }

    private static S3Access.Identity read(List<Option> stated) {
        Options options = new Options(stated, "CREDENTIALS");
        if (options.find("AWS_ROLE").isPresent()) {
            options.refuse("cannot be used with AWS_ROLE.", "AWS_KEY_ID", "AWS_SECRET_KEY", "AWS_TOKEN");
            String externalId = options.text("AWS_EXTERNAL_ID").orElse(null);
            options.finish();
            return options.parsed("AWS_ROLE", arn -> new S3Access.Role(arn, externalId))
                    .orElseThrow();
        }
        Optional<String> id = options.text("AWS_KEY_ID").filter(text -> !text.isBlank());
        Optional<String> secret = options.text("AWS_SECRET_KEY").filter(text -> !text.isBlank());
        Optional<String> token = options.text("AWS_TOKEN").filter(text -> !text.isBlank());
        options.finish();
        if (id.isEmpty() || secret.isEmpty()) {
            throw SqlException.invalid(
                    "CREDENTIALS needs both AWS_KEY_ID and AWS_SECRET_KEY.",
                    stated.get(0).position());
        }
        return new S3Access.Keys(id.get(), secret.get(), token.orElse(null));
    }
}
