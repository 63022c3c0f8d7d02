package dev.penstock.service.runtime.stages;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.copy.plan.ReadSettings;
import dev.penstock.copy.plan.StageResolver.Resolved;
import dev.penstock.expressions.names.Options;
import dev.penstock.objectstore.access.ObjectStore;
import dev.penstock.objectstore.folder.StageFolders;
import dev.penstock.service.fixture.Bucket;
import dev.penstock.service.runtime.secrets.SecretBox;
import dev.penstock.service.runtime.users.User;
import dev.penstock.sql.parser.SqlParser;
import dev.penstock.sql.tree.SqlException;
import dev.penstock.store.definitions.Definitions;
import dev.penstock.store.definitions.Draft;
import dev.penstock.store.definitions.Integration;
import dev.penstock.store.definitions.Namespace;
import dev.penstock.store.definitions.QualifiedName;
import dev.penstock.store.definitions.Stage;
import dev.penstock.store.location.PrivateFiles;
import dev.penstock.testservers.S3Server;
import dev.penstock.testservers.StsServer;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StagesTest {
    /** The SDK's twin of AWS_ENDPOINT_URL_S3, which a running JVM cannot set. */
    private static final String S3_ENDPOINT = "aws.endpointUrlS3";

    private final Draft draft = Definitions.initial().edit();
    private final Bucket bucket = new Bucket();
    private final String url = "s3://" + bucket.name;

    private StsServer sts;

    @AutoClose
    private Stages stages;

    private Integration lake;

    @BeforeEach
    void defineIntegration(@TempDir Path folder) throws IOException {
        System.setProperty(S3_ENDPOINT, S3Server.shared().endpoint().toString());
        sts = new StsServer(Duration.ofHours(1));
        StageFolders internal = new StageFolders(folder.resolve("stages"));
        stages = new Stages(
                LocalFolders.anywhere(folder),
                () -> internal,
                new SecretBox(PrivateFiles.readOrCreateSecret(folder.resolve("secret.key"))));
        lake = Stages.defineIntegration(
                QualifiedName.of("LAKE"), options("""
                        TYPE = EXTERNAL_STAGE STORAGE_PROVIDER = 'S3' ENABLED = TRUE STORAGE_AWS_ROLE_ARN = '%s'
                        STORAGE_AWS_EXTERNAL_ID = '%s' STORAGE_ALLOWED_LOCATIONS = ('%s/in')
                        STORAGE_BLOCKED_LOCATIONS = ('%3$s/in/private/')""".formatted(StsServer.ROLE, StsServer.EXTERNAL_ID, url)), draft);
        draft.put(lake);
    }

    @AfterEach
    void forgetEndpoints() {
        sts.close();
        System.clearProperty(S3_ENDPOINT);
    }

    @Test
    void anIntegrationReachesOnlyWhatItAllows() throws IOException {
        List.of("in/a", "in/private/b", "inner/c").forEach(key -> bucket.put(key, "1"));
        Stage stage = define("URL = '" + url + "/in' STORAGE_INTEGRATION = lake");
        ObjectStore store = stages.open(stage, draft);

        assertThat(list("@s", "")).containsExactly(url + "/in/a");
        assertThat(list(url + "/in/", "STORAGE_INTEGRATION = lake")).containsExactly(url + "/in/a");
        assertThatThrownBy(() -> list("@s/private", "")).hasMessageContaining("STORAGE_BLOCKED_LOCATIONS");
        assertThatThrownBy(() -> store.open("in/private/b")).hasMessageContaining("STORAGE_BLOCKED_LOCATIONS");
        assertThatThrownBy(() -> store.delete("inner/c")).hasMessageContaining("STORAGE_ALLOWED_LOCATIONS");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            ENABLED = FALSE                             | LAKE is disabled
            STORAGE_ALLOWED_LOCATIONS = ('s3://other/') | not in the STORAGE_ALLOWED_LOCATIONS
            STORAGE_AWS_EXTERNAL_ID = 'another'         | could not be assumed
            """)
    void alteringAnIntegrationCutsOffItsStages(String change, String reason) throws IOException {
        define("URL = '" + url + "/in/' STORAGE_INTEGRATION = lake");
        assertThat(list("@s", "")).isEmpty();

        draft.put(Stages.alterIntegration(lake, options(change)));

        assertThatThrownBy(() -> list("@s", "")).hasMessageContaining(reason);
    }

    @Test
    void aRoleInCredentialsTakesThePlaceOfAnIntegration() throws IOException {
        bucket.put("in/private/b", "1");
        Stage stage = define("URL = '" + url + "/in/' STORAGE_INTEGRATION = lake ENCRYPTION = (TYPE = 'AWS_SSE_S3')");
        String role = "CREDENTIALS = (AWS_ROLE = '%s' AWS_EXTERNAL_ID = '%s')"
                .formatted(StsServer.ROLE, StsServer.EXTERNAL_ID);

        Stage altered = stages.alter(stage, options(role), "", "", draft);
        draft.put(altered);

        assertThat(altered.encryption()).contains("AWS_SSE_S3");
        assertThat(list("@s", "")).containsExactly(url + "/in/private/b");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            URL = '$/inner/' STORAGE_INTEGRATION = lake                  | not in the STORAGE_ALLOWED_LOCATIONS
            URL = '$/in/x/../private/' STORAGE_INTEGRATION = lake        | cannot be checked
            URL = '$/in/' STORAGE_INTEGRATION = lak                      | 'LAK' does not exist
            URL = '$/in/' STORAGE_INTEGRATION = lake CREDENTIALS = ()    | State one of the two
            URL = '$/in/' STORAGE_INTEGRATION = lake ENDPOINT = 'localhost' | ENDPOINT cannot be used
            URL = '$' CREDENTIALS = (AWS_ROLE = 'loader')                | AWS_ROLE is not valid
            URL = '$' ENCRYPTION = (MASTER_KEY = 'hush')                 | Client-side encryption
            URL = 'stage://user/'                                        | URL is not valid
            ENCRYPTION = (TYPE = 'SNOWFLAKE_SSE')                        | SNOWFLAKE_SSE is not supported
            REGION = 'eu-west-1'                                         | only to a stage with a URL
            """)
    void whatCannotBeHonouredIsRefusedByName(String stated, String reason) {
        assertThatThrownBy(() -> define(stated.replace("$", url)))
                .isInstanceOf(SqlException.class)
                .hasMessageContaining(reason)
                .hasMessageNotContaining("hush");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            URL = '$/' STORAGE_INTEGRATION = lake                          | Give the stage a SAS token
            URL = 'gcs://b/' STORAGE_INTEGRATION = lake                    | Give the stage an HMAC key
            URL = '$/in?sv=1&sig=hush'                                     | Put the token in CREDENTIALS
            URL = 'https://acct.blob.core.windows.net/lake?sig=hush'       | azure://account.blob
            URL = 'azure://acct.blob.core.windows.net/'                    | must look like
            URL = '$' ENDPOINT = 'http://127.0.0.1:1/acct?sig=hush'        | ENDPOINT is not valid
            URL = '$' REGION = 'westeurope'                                | REGION does not apply
            URL = '$' CREDENTIALS = (AZURE_SAS_TOKEN = 'hush')             | a query string with a signature
            URL = '$' CREDENTIALS = (AZURE_SAS_TOKEN = 'sig=hush%')        | a query string with a signature
            URL = '$' CREDENTIALS = (AZURE_SAS_TOKEN = '$?sp=r&sig=hush')  | not a URL
            URL = '$' CREDENTIALS = (AZURE_SAS_TOKEN hush=1)               | Syntax error
            URL = '$' CREDENTIALS = (AWS_SECRET_KEY = 'hush')              | which take a SAS token
            URL = 'gcs://b' CREDENTIALS = (AWS_ROLE = 'hush')              | which take an HMAC key
            URL = 'gcs://b' CREDENTIALS = (AWS_SECRET_KEY = 'hush')        | needs both
            URL = 's3://b' CREDENTIALS = (AZURE_SAS_TOKEN = 'sig=hush')    | only to an azure:// URL
            URL = '$' ENCRYPTION = (TYPE = 'AZURE_CSE')                    | Client-side encryption
            URL = 'gcs://b' ENCRYPTION = (TYPE = 'AWS_SSE_S3')             | NONE, GCS_SSE_KMS
            """)
    void whatAnotherCloudCannotHonourIsRefusedWithoutItsSecret(String stated, String reason) {
        whatCannotBeHonouredIsRefusedByName(stated.replace("$", "azure://acct.blob.core.windows.net/lake"), reason);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            'azure' AZURE_TENANT_ID = 't' | azure://acct.blob.core.windows.net/lake/ | AZURE_SAS_TOKEN
            'GCS'                         | gcs://b/                                 | HMAC key
            'S3' STORAGE_AWS_ROLE_ARN = 'arn:aws:iam::1:role/r' | gcs://b/           | HMAC key
            """)
    void anIntegrationForAnotherCloudIsRefusedWithTheWayThatWorks(String provider, String allowed, String way) {
        Options stated = options("TYPE = EXTERNAL_STAGE STORAGE_PROVIDER = %s STORAGE_ALLOWED_LOCATIONS = ('%s')"
                .formatted(provider, allowed));

        assertThatThrownBy(() -> Stages.defineIntegration(QualifiedName.of("I"), stated, draft))
                .hasMessageContainingAll("are not supported", way);
    }

    @ParameterizedTest
    @CsvSource({
        "AZURE://Acct.DFS.core.windows.net/Lake/In,    azure://acct.blob.core.windows.net/lake/In",
        "azure://acct.z12.blob.storage.azure.net/lake, azure://acct.z12.blob.storage.azure.net/lake/",
        "gs://lake/in/,                                gcs://lake/in/"
    })
    void aUrlIsKeptAsEventsSpellIt(String stated, String kept) {
        assertThat(define("URL = '" + stated + "'").url()).isEqualTo(kept);
    }

    @Test
    void aStageThatMovesToAnotherCloudLeavesItsLoginBehind() {
        Stage moved = stages.alter(define(bucket.stage()), options("URL = 'gcs://lake/'"), "", "", draft);

        assertThat(moved).isEqualTo(new Stage(moved.name(), "gcs://lake/", null, null, null, "", ""));
    }

    private Stage define(String stated) {
        Stage stage = stages.define(Namespace.DEFAULT.schemaName().child("S"), options(stated), "", "", draft);
        draft.put(stage);
        return stage;
    }

    private List<String> list(String location, String stated) throws IOException {
        Resolved resolved = new StageAccess(stages, ReadSettings.DEFAULT, User.ADMIN)
                .resolve(SqlParser.parseStagePath(location), options(stated), Namespace.DEFAULT, draft);
        ObjectStore store = stages.open(resolved.stage(), draft);
        List<String> names = new ArrayList<>();
        store.list(
                resolved.location().key(),
                file -> names.add(Stages.displayName(resolved.stage(), store.locate(file.key()))));
        return names;
    }

    private static Options options(String stated) {
        return new Options(SqlParser.parseOptions(stated), "a stage");
    }
}
