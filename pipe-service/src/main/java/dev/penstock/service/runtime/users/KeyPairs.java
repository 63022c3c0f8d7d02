package dev.penstock.service.runtime.users;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSObject;
import com.nimbusds.jose.crypto.RSASSAVerifier;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.interfaces.RSAPublicKey;
import java.security.spec.X509EncodedKeySpec;
import java.text.ParseException;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Verifies Snowflake's key-pair logins: a JWT that the user signs, whose subject is {@code ACCOUNT.USER}. */
public final class KeyPairs {
    private static final Pattern JWT = Pattern.compile("eyJ[\\w-]*+\\.[\\w-]++\\.[\\w-]*+");
    private static final int MIN_KEY_BITS = 2048;
    private static final Duration MAX_LIFETIME = Duration.ofHours(1);
    private static final Duration CLOCK_SKEW = Duration.ofMinutes(1);

    /** A time claim from this value up is in milliseconds. As seconds, it would be thousands of years ahead. */
    private static final long MIN_EPOCH_MILLIS = 100_000_000_000L;

    private KeyPairs() {}

    /** Reads a key in PEM form, or its base64 alone, as Snowflake's RSA_PUBLIC_KEY has it. */
    public static RSAPublicKey parse(String text) {
        RSAPublicKey key;
        try {
            byte[] encoded = Base64.getDecoder().decode(text.replaceAll("-----(BEGIN|END) PUBLIC KEY-----|\\s", ""));
            key = (RSAPublicKey) KeyFactory.getInstance("RSA").generatePublic(new X509EncodedKeySpec(encoded));
        } catch (GeneralSecurityException | IllegalArgumentException e) {
            throw new IllegalArgumentException("It takes an RSA public key, as openssl rsa -pubout prints it.", e);
        }
        if (key.getModulus().bitLength() < MIN_KEY_BITS) {
            throw new IllegalArgumentException("The key must have at least 2048 bits.");
        }
        return key;
    }

    static boolean isJwt(String token) {
        return JWT.matcher(token).matches();
    }

    /** The account whose key signed the token. The ACCOUNT part of the subject is ignored. */
    static Account signer(String token, Map<String, Account> accounts) {
        try {
            JWSObject jwt = JWSObject.parse(token);
            Map<String, Object> claims =
                    Objects.requireNonNullElse(jwt.getPayload().toJSONObject(), Map.of());
            String subject = String.valueOf(claims.get("sub"));
            Account account =
                    accounts.get(subject.substring(subject.indexOf('.') + 1).toUpperCase(Locale.ROOT));
            if (account != null && jwt.getHeader().getAlgorithm().equals(JWSAlgorithm.RS256)) {
                for (RSAPublicKey key : account.keys()) {
                    if (jwt.verify(new RSASSAVerifier(key))) {
                        requireCurrent(instant(claims.get("iat")), instant(claims.get("exp")));
                        return account;
                    }
                }
            }
        } catch (ParseException | JOSEException e) {
            // A malformed token is refused like a wrongly signed one.
        }
        throw invalid("It is not signed, with RS256, by a public-key of the user that its subject names.");
    }

    private static void requireCurrent(Instant issued, Instant expires) {
        Instant now = Instant.now();
        if (issued.isAfter(now.plus(CLOCK_SKEW))) {
            throw invalid("It was issued in the future. Check the client's clock.");
        }
        if (now.isAfter(expires) || now.isAfter(issued.plus(MAX_LIFETIME).plus(CLOCK_SKEW))) {
            throw invalid("It has expired; none is good for more than an hour.");
        }
    }

    private static Instant instant(@Nullable Object claim) {
        if (!(claim instanceof Number number) || number.longValue() < 0) {
            throw invalid("It needs the claims iat and exp.");
        }
        return Instant.ofEpochMilli(number.longValue() * (number.longValue() < MIN_EPOCH_MILLIS ? 1000 : 1));
    }

    private static LoginRefusedException invalid(String reason) {
        return new LoginRefusedException("390144", "JWT token is invalid. " + reason);
    }
}
