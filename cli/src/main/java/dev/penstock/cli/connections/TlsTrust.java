package dev.penstock.cli.connections;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.util.List;
import java.util.Map;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLPeerUnverifiedException;
import javax.net.ssl.SSLSession;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;

/** Decides which server certificates the client trusts. */
@FunctionalInterface
interface TlsTrust {
    String VARIABLE = "PENSTOCK_CA_FILE";

    void applyTo(HttpsURLConnection connection) throws IOException;

    /** Trusts the CAs in {@code caFile}, or else those in the file that PENSTOCK_CA_FILE names, or else Java's. */
    static TlsTrust of(@Nullable Path caFile, Map<String, String> environment) {
        String issuers = caFile != null ? caFile.toString() : environment.getOrDefault(VARIABLE, "");
        return connection -> {
            if (!issuers.isEmpty()) {
                trustOnly(read(Path.of(issuers)), connection);
            }
        };
    }

    /** Trusts only the chain's first certificate, whatever the host name, for a local daemon reached on loopback. */
    static TlsTrust pinnedTo(Path chain) {
        return connection -> {
            Certificate own = read(chain).get(0);
            trustOnly(List.of(own), connection);
            connection.setHostnameVerifier((host, session) -> presents(session, own));
        };
    }

    private static boolean presents(SSLSession session, Certificate certificate) {
        try {
            return session.getPeerCertificates()[0].equals(certificate);
        } catch (SSLPeerUnverifiedException e) {
            return false;
        }
    }

    private static List<Certificate> read(Path file) throws IOException {
        try (InputStream pem = Files.newInputStream(file)) {
            List<Certificate> certificates =
                    List.copyOf(CertificateFactory.getInstance("X.509").generateCertificates(pem));
            if (certificates.isEmpty()) {
                throw new IOException(file + " is empty.");
            }
            return certificates;
        } catch (GeneralSecurityException e) {
            throw new IOException(file + " does not hold certificates in PEM form.", e);
        }
    }

    private static void trustOnly(List<Certificate> certificates, HttpsURLConnection connection) throws IOException {
        try {
            KeyStore anchors = KeyStore.getInstance(KeyStore.getDefaultType());
            anchors.load(null, null);
            for (Certificate certificate : certificates) {
                anchors.setCertificateEntry("anchor" + anchors.size(), certificate);
            }
            TrustManagerFactory managers = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
            managers.init(anchors);
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(null, managers.getTrustManagers(), null);
            connection.setSSLSocketFactory(context.getSocketFactory());
        } catch (GeneralSecurityException e) {
            throw new IOException("This Java runtime cannot set up TLS: " + e.getMessage(), e);
        }
    }
}
