package dev.penstock.service.api.server;

import static dev.penstock.service.fixture.Penstock.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.service.fixture.Command;
import dev.penstock.service.fixture.DaemonTest;
import java.io.IOException;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.Base64;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Test;

class TlsTest extends DaemonTest {
    private static final String SERVER =
            "server: {port: 0, tls: {certificate: cert.pem, key: key.pem}}\ndata-dir: data\n";

    @Test
    void thePortSpeaksOnlyTlsAndTakesUpARenewedCertificate() throws Exception {
        penstock.environment.put("PENSTOCK_TOKEN", "token");
        issue("cert.pem", "key.pem", "dns:penstock.example");
        start();
        String url = penstock.url().toString();

        assertThat(url).startsWith("https://127.0.0.1:");
        assertThat(penstock.cli("-q", "SELECT 41 + 1").out()).contains("42");
        assertThat(sql(url, "").err()).contains("No secure connection", "PENSTOCK_CA_FILE");
        assertThat(sql(url, "cert.pem").status())
                .as("the certificate names another host")
                .isEqualTo(1);
        assertThat(sql(url.replace("https", "http"), "").status()).isEqualTo(1);

        issue("cert.pem", "key.pem", "ip:127.0.0.1");

        eventually(() -> assertThat(sql(url, "cert.pem").out()).contains("42"));
    }

    @Test
    void filesThatAreMissingOrDoNotMatchAreRefusedAtTheStart() throws Exception {
        assertThatThrownBy(this::start)
                .isInstanceOf(IOException.class)
                .hasMessageContaining("server.tls")
                .hasMessageContaining(".pem");

        issue("cert.pem", "own-key.pem", "ip:127.0.0.1");
        issue("other-cert.pem", "key.pem", "ip:127.0.0.1");
        assertThatThrownBy(this::start).hasMessageContaining("is not that of the first certificate");

        penstock.write("key.pem", "not a key");
        assertThatThrownBy(this::start).isInstanceOf(IOException.class).hasMessageContaining("server.tls");
    }

    private void start() throws IOException {
        penstock.write("penstock.yml", SERVER);
        penstock.start();
    }

    private Command sql(String url, String issuers) {
        return Command.run(
                Map.of(
                        "PENSTOCK_TOKEN",
                        "token",
                        "PENSTOCK_CA_FILE",
                        issuers.isEmpty() ? "" : penstock.path(issuers).toString()),
                "",
                "sql",
                "--url",
                url,
                "-q",
                "SELECT 41 + 1");
    }

    private void issue(String certificate, String key, String name) throws Exception {
        Path file = penstock.path(UUID.randomUUID() + ".p12");
        String keytool =
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString();
        assertThat(new ProcessBuilder(
                                keytool,
                                "-genkeypair",
                                "-keyalg",
                                "EC",
                                "-dname",
                                "CN=penstock",
                                "-ext",
                                "san=" + name,
                                "-storepass",
                                "password",
                                "-keystore",
                                file.toString())
                        .start()
                        .waitFor())
                .isZero();
        KeyStore store = KeyStore.getInstance(file.toFile(), "password".toCharArray());
        penstock.write(
                key,
                pem(
                        "PRIVATE KEY",
                        store.getKey("mykey", "password".toCharArray()).getEncoded()));
        penstock.write(
                certificate, pem("CERTIFICATE", store.getCertificate("mykey").getEncoded()));
    }

    private static String pem(String label, byte[] content) {
        return "-----BEGIN " + label + "-----\n" + Base64.getMimeEncoder().encodeToString(content) + "\n-----END "
                + label + "-----\n";
    }
}
