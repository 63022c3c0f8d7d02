package dev.penstock.service.runtime.users;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.Base64;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.PBEKeySpec;

/** A password as the config holds it: {@code pbkdf2-sha256:rounds:salt:hash}, the last two in base64. */
public record PasswordHash(int rounds, String salt, String hash) {
    private static final int ROUNDS = 600_000;
    private static final int SALT_BYTES = 16;
    private static final int HASH_BITS = 256;
    private static final Pattern FORM =
            Pattern.compile("pbkdf2-sha256:([1-9][0-9]{3,6}):([A-Za-z0-9+/]{22}):([A-Za-z0-9+/]{43})");

    /** A hash that matches no password, but takes as long to check as a real one. */
    static final PasswordHash UNMATCHABLE = new PasswordHash(ROUNDS, "A".repeat(22), "");

    public static PasswordHash of(String password) {
        return of(password, ROUNDS);
    }

    public static PasswordHash of(String password, int rounds) {
        byte[] random = new byte[SALT_BYTES];
        new SecureRandom().nextBytes(random);
        String salt = Base64.getEncoder().withoutPadding().encodeToString(random);
        return new PasswordHash(rounds, salt, derive(password, salt, rounds));
    }

    public static PasswordHash parse(String text) {
        Matcher parts = FORM.matcher(text.strip());
        if (!parts.matches()) {
            throw new IllegalArgumentException("It takes what penstock hash-password prints, not the password itself.");
        }
        return new PasswordHash(Integer.parseInt(parts.group(1)), parts.group(2), parts.group(3));
    }

    boolean matches(String password) {
        return MessageDigest.isEqual(derive(password, salt, rounds).getBytes(UTF_8), hash.getBytes(UTF_8));
    }

    @Override
    public String toString() {
        return "pbkdf2-sha256:" + rounds + ":" + salt + ":" + hash;
    }

    private static String derive(String password, String salt, int rounds) {
        try {
            PBEKeySpec input =
                    new PBEKeySpec(password.toCharArray(), Base64.getDecoder().decode(salt), rounds, HASH_BITS);
            return Base64.getEncoder()
                    .withoutPadding()
                    .encodeToString(SecretKeyFactory.getInstance("PBKDF2WithHmacSHA256")
                            .generateSecret(input)
                            .getEncoded());
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("This Java runtime has no PBKDF2.", e);
        }
    }
}
