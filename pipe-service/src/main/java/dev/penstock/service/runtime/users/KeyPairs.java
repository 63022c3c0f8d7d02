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

/** Snowflake's key-pair logins: a JWT that the user signs, whose subject is {@code ACCOUNT.USER}. */
public final class KeyPairs {
    private static final Pattern JWT = Pattern.compile("eyJ[\\w-]*+\\.[\\w-]++\\.[\\w-]*+");
    private static final int FEWEST_BITS = 2048;
    private static final Duration LONGEST_LIFE = Duration.ofHours(1);
    private static final Duration CLOCK_SKEW = Duration.ofMinutes(1);

    /** As seconds, this is thousands of years ahead. */
    private static final long LEAST_IN_MILLISECONDS = 100_000_000_000L;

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
        if (key.getModulus().bitLength() < FEWEST_BITS) {
            throw new IllegalArgumentException("The key must have at least 2048 bits.");
        }
        return key;
    }

    static boolean isJwt(String token) {
        return JWT.matcher(token).matches();
    }

    /** The account whose key signed the token. The name of Snowflake's account, in the subject, may be any. */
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
                        requireCurrent(moment(claims.get("iat")), moment(claims.get("exp")));
                        return account;
                    }
                }
            }
        } catch (ParseException | JOSEException e) {
            // Then it is signed by nobody.
        }
        throw invalid("It is not signed, with RS256, by a public-key of the user that its subject names.");
    }

    private static void requireCurrent(Instant issued, Instant expires) {
        Instant now = Instant.now();
        if (issued.isAfter(now.plus(CLOCK_SKEW))) {
            throw invalid("It was issued in the future. Check the client's clock.");
        }
        if (now.isAfter(expires) || now.isAfter(issued.plus(LONGEST_LIFE).plus(CLOCK_SKEW))) {
            throw invalid("It has expired; none is good for more than an hour.");
        }
    }

    private static Instant moment(@Nullable Object claim) {
        if (!(claim instanceof Number number) || number.longValue() < 0) {
            throw invalid("It needs the claims iat and exp.");
        }
        return Instant.ofEpochMilli(number.longValue() * (number.longValue() < LEAST_IN_MILLISECONDS ? 1000 : 1));
    }

    private static LoginRefused invalid(String reason) {
        return new LoginRefused("390144", "JWT token is invalid. " + reason);
    }
}
