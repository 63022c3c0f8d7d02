package dev.penstock.service.api.server;

import static dev.penstock.service.fixture.Penstock.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.service.fixture.Command;
import dev.penstock.service.fixture.DaemonTest;
import dev.penstock.service.runtime.users.PasswordHash;
import dev.penstock.service.runtime.users.Role;
import java.io.IOException;
import java.net.http.HttpRequest.BodyPublishers;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.Signature;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class LoginTest extends DaemonTest {
    private static final String ANN =
            "users:\n  ann: {role: reader, password-hash: '%s'}\n".formatted(PasswordHash.of("sesame", 1000));

    @Test
    void theHashThatTheCommandPrintsLogsItsUserInUntilTheyLogOut() throws IOException {
        String hash =
                Command.run(Map.of(), "open sesame\n", "hash-password").out().strip();
        penstock.start("users:\n  ann: {role: reader, password-hash: '" + hash + "'}");
        Logins logins = new Logins(penstock);

        String session = logins.logIn("Ann", "open sesame").at("/data/token").asText();

        assertThat(hash).startsWith("pbkdf2-sha256:600000:");
        assertThat(logins.sql(session, "SELECT 1").rows()).containsExactly("1");
        penstock.send(logins.request(session, "/session?delete=true").POST(BodyPublishers.noBody()));
        assertThat(logins.sql(session, "SELECT 1").message()).contains("session has ended");
    }

    @Test
    void aTokenIsItsOwnUsersPasswordAndNoOthers() throws IOException {
        penstock.start(Logins.USERS);
        Logins logins = new Logins(penstock);

        assertThat(logins.logIn("admin", penstock.token()).path("success").asBoolean())
                .isTrue();
        assertThat(logins.logIn("ada", Logins.tokenOf(Role.READER)).path("code").asText())
                .isEqualTo("390100");
    }

    @Test
    void aSessionEndsWhenItIsIdleOrItsUserIsChanged() throws IOException {
        penstock.start(ANN);
        Logins logins = new Logins(penstock);
        String session = logins.logIn("ann", "sesame").at("/data/token").asText();
        penstock.configure(ANN.replace("reader", "loader"));
        eventually(() -> assertThat(logins.sql(session, "SELECT 1").status()).isEqualTo(401));

        penstock.start(ANN + "session-timeout: 100ms");
        String idle = logins.logIn("ann", "sesame").at("/data/token").asText();
        Instant ended = Instant.now().plusMillis(101);
        eventually(() -> assertThat(Instant.now()).isAfter(ended));
        assertThat(logins.sql(idle, "SELECT 1").status()).isEqualTo(401);
    }

    @Test
    void afterFiveFailuresEvenARightGuessMustWaitButAKnownClientNeedNot() throws IOException {
        penstock.start(ANN);
        Logins logins = new Logins(penstock);
        penstock.rows("SELECT 1");

        for (int guess = 0; guess < 5; guess++) {
            assertThat(logins.logIn("ann", "guess" + guess).path("message").asText())
                    .startsWith("Incorrect");
        }

        assertThat(logins.logIn("ann", "sesame").path("message").asText()).startsWith("Too many logins");
        assertThat(penstock.rows("SELECT 1")).containsExactly("1");
        eventually(() ->
                assertThat(logins.sql("another guess", "SELECT 1").status()).isEqualTo(429));
        eventually(
                () -> assertThat(logins.logIn("ann", "sesame").path("success").asBoolean())
                        .isTrue());
    }

    @Test
    void aJwtCountsOnlyIfItsUsersKeySignedItWithinTheHour() throws Exception {
        KeyPair own = newKeys();
        penstock.start("users:\n  j.doe: {role: reader, public-key: [%s]}"
                .formatted(Base64.getEncoder().encodeToString(own.getPublic().getEncoded())));
        Logins logins = new Logins(penstock);
        long now = Instant.now().getEpochSecond();

        assertThat(logins.sql(jwt(own, "RS256", "ACME.J.DOE", now, now + 60), "SELECT 1")
                        .status())
                .isEqualTo(200);
        assertThat(logins.sql(jwt(own, "RS256", "ACME.J.DOE", 1000 * now, 1000 * (now + 60)), "SELECT 1")
                        .status())
                .isEqualTo(200);
        assertThat(logins.sql(jwt(own, "RS256", "ACME.J.DOE", now - 90, now - 30), "SELECT 1")
                        .message())
                .contains("expired");
        assertThat(logins.sql(jwt(own, "RS256", "ACME.J.DOE", now - 7200, now + 7200), "SELECT 1")
                        .message())
                .contains("expired");
        for (String forged : List.of(
                jwt(newKeys(), "RS256", "ACME.J.DOE", now, now + 60),
                jwt(own, "RS256", "ACME.ADMIN", now, now + 60),
                jwt(own, "none", "ACME.J.DOE", now, now + 60))) {
            assertThat(logins.sql(forged, "SELECT 1").message()).contains("not signed");
        }
    }

    @Test
    void mistakesInUsersAreNamedWithoutTheirSecrets() throws IOException {
        penstock.configure("""
                users:
                  a: {role: owner, token: short-secret}
                  b: {role: reader, password-hash: plain-secret}
                  c: {role: reader}
                  d: {role: reader, public-key: abc}
                  admin: {role: reader, token: a-long-enough-secret}
                """);

        assertThat(Command.run(
                                Map.of(),
                                "",
                                "check",
                                "--config",
                                penstock.config().toString())
                        .err())
                .contains(
                        "reader, loader or admin",
                        "at least 16",
                        "hash-password",
                        "needs a password-hash",
                        "RSA public key",
                        "role must be admin")
                .doesNotContain("-secret");
    }

    private static KeyPair newKeys() throws GeneralSecurityException {
        KeyPairGenerator generator = KeyPairGenerator.getInstance("RSA");
        generator.initialize(2048);
        return generator.generateKeyPair();
    }

    private static String jwt(KeyPair keys, String algorithm, String subject, long issued, long expires)
            throws GeneralSecurityException {
        Base64.Encoder base64 = Base64.getUrlEncoder().withoutPadding();
        String signed = base64.encodeToString(("{\"alg\":\"" + algorithm + "\"}").getBytes(UTF_8)) + "."
                + base64.encodeToString("{\"sub\":\"%s\",\"iat\":%d,\"exp\":%d}"
                        .formatted(subject, issued, expires)
                        .getBytes(UTF_8));
        Signature signature = Signature.getInstance("SHA256withRSA");
        signature.initSign(keys.getPrivate());
        signature.update(signed.getBytes(UTF_8));
        return signed + "." + (algorithm.equals("none") ? "" : base64.encodeToString(signature.sign()));
    }
}
