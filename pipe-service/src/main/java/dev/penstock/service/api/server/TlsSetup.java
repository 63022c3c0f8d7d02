package dev.penstock.service.api.server;

import static java.util.Map.entry;

import dev.penstock.service.config.ServerAddress;
import io.micronaut.context.ApplicationContext;
import io.micronaut.context.exceptions.BeanContextException;
import io.micronaut.http.reactive.execution.ReactiveExecutionFlow;
import io.micronaut.http.ssl.CertificateProvider;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.Signature;
import java.util.List;
import java.util.Map;

/**
 * Configures and checks TLS for the HTTP server, which then accepts nothing else. A renewed certificate needs no
 * restart.
 */
final class TlsSetup {
    private TlsSetup() {}

    static Map<String, Object> properties(ServerAddress address) {
        ServerAddress.Tls tls = address.tls();
        return tls == null
                ? Map.of()
                : Map.ofEntries(
                        entry("micronaut.server.ssl.enabled", true),
                        entry("micronaut.server.ssl.port", address.port()),
                        entry("micronaut.server.ssl.key-name", "own"),
                        entry("micronaut.server.ssl.protocols", List.of("TLSv1.3", "TLSv1.2")),
                        entry("micronaut.certificate.file.own.format", "pem"),
                        entry("micronaut.certificate.file.own.path", tls.key().toString()),
                        entry(
                                "micronaut.certificate.file.own.certificate-path",
                                tls.certificate().toString()),
                        entry("micronaut.certificate.file.own.refresh-mode", "scheduler"),
                        entry("micronaut.certificate.file.own.refresh-interval", "5s"));
    }

    /**
     * Checks the certificate and key at start. Otherwise, bad files would show only as failed handshakes in clients.
     */
    static void check(ServerAddress.Tls tls, ApplicationContext context) throws IOException {
        String prefix = "The files of server.tls cannot be used: ";
        for (Path file : List.of(tls.certificate(), tls.key())) {
            if (!Files.isReadable(file)) {
                throw new IOException(prefix + file + " is missing, or may not be read.");
            }
        }
        try {
            KeyStore loaded = ReactiveExecutionFlow.fromPublisher(
                            context.getBean(CertificateProvider.class).getKeyStore())
                    .toCompletableFuture()
                    .join();
            if (!isPair(loaded, loaded.aliases().nextElement())) {
                throw new IOException(prefix + "the key in " + tls.key() + " is not that of the first certificate in "
                        + tls.certificate() + ".");
            }
        } catch (BeanContextException | GeneralSecurityException e) {
            throw new IOException(prefix + "they must be in PEM form, and the key without a password.", e);
        }
    }

    private static boolean isPair(KeyStore store, String alias) throws GeneralSecurityException {
        PrivateKey key = (PrivateKey) store.getKey(alias, new char[0]);
        Signature signature = Signature.getInstance(
                switch (key.getAlgorithm()) {
                    case "RSA" -> "SHA256withRSA";
                    case "EC" -> "SHA256withECDSA";
                    default -> key.getAlgorithm();
                });
        signature.initSign(key);
        byte[] signed = signature.sign();
        PublicKey stated = store.getCertificate(alias).getPublicKey();
        if (!stated.getAlgorithm().equals(key.getAlgorithm())) {
            return false;
        }
        signature.initVerify(stated);
        return signature.verify(signed);
    }
}
