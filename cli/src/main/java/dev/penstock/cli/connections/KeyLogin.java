package dev.penstock.cli.connections;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonGenerator;
import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.crypto.RSASSASigner;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.SignedJWT;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.PrivateKey;
import java.security.spec.PKCS8EncodedKeySpec;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.Date;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.crypto.Cipher;
import javax.crypto.EncryptedPrivateKeyInfo;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.PBEKeySpec;
import org.apache.commons.io.function.IOSupplier;

/** A key-pair login, which signs a new JWT with the user's RSA private key each time. */
public final class KeyLogin implements Login {
    private static final Pattern PEM =
            Pattern.compile("-----BEGIN (ENCRYPTED )?PRIVATE KEY-----([A-Za-z0-9+/=\\s]+)-----END");
    private static final Duration LIFE = Duration.ofMinutes(10);

    private final String user;
    private final PrivateKey key;

    /** The passphrase is asked for only if the key has one. */
    public KeyLogin(String user, Path keyFile, IOSupplier<String> passphrase) throws IOException {
        this.user = user;
        Matcher pem = PEM.matcher(new String(Files.readAllBytes(keyFile), UTF_8));
        String unfit =
                keyFile + " does not hold an RSA private key in PKCS #8 form. openssl pkcs8 -topk8 converts one.";
        if (!pem.find()) {
            throw new IOException(unfit);
        }
        try {
            byte[] encoded = Base64.getMimeDecoder().decode(pem.group(2));
            this.key = KeyFactory.getInstance("RSA")
                    .generatePrivate(
                            pem.group(1) == null
                                    ? new PKCS8EncodedKeySpec(encoded)
                                    : decrypt(encoded, passphrase.get(), keyFile));
        } catch (GeneralSecurityException | IllegalArgumentException e) {
            throw new IOException(unfit, e);
        }
    }

    @Override
    public void writeTo(JsonGenerator json) throws IOException {
        Instant now = Instant.now();
        SignedJWT jwt = new SignedJWT(
                new JWSHeader(JWSAlgorithm.RS256),
                new JWTClaimsSet.Builder()
                        .subject("PENSTOCK." + user)
                        .issueTime(Date.from(now))
                        .expirationTime(Date.from(now.plus(LIFE)))
                        .build());
        try {
            jwt.sign(new RSASSASigner(key));
        } catch (JOSEException | IllegalArgumentException e) {
            throw new IOException("The private key cannot sign: " + e.getMessage(), e);
        }
        json.writeStringField("TOKEN", jwt.serialize());
    }

    private static PKCS8EncodedKeySpec decrypt(byte[] encoded, String passphrase, Path keyFile) throws IOException {
        try {
            EncryptedPrivateKeyInfo sealed = new EncryptedPrivateKeyInfo(encoded);
            // Java 17 names the cipher only in the parameters.
            String name = sealed.getAlgName().equals("PBES2")
                    ? sealed.getAlgParameters().toString()
                    : sealed.getAlgName();
            Cipher cipher = Cipher.getInstance(name);
            cipher.init(
                    Cipher.DECRYPT_MODE,
                    SecretKeyFactory.getInstance(name).generateSecret(new PBEKeySpec(passphrase.toCharArray())),
                    sealed.getAlgParameters());
            return sealed.getKeySpec(cipher);
        } catch (GeneralSecurityException | IOException e) {
            throw new IOException(
                    keyFile + " cannot be decrypted. Either the passphrase is wrong, or Java lacks its cipher, which"
                            + " openssl pkcs8 -topk8 -v2 aes256 changes.",
                    e);
        }
    }
}
