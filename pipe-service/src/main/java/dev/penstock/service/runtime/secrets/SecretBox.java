package dev.penstock.service.runtime.secrets;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;
import java.util.Optional;
import javax.crypto.Cipher;
import javax.crypto.Mac;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/**
 * Encrypts the secrets that the catalog stores, with AES-GCM. The nonce is a keyed hash of the text, so the same text
 * always gives the same ciphertext, and reapplying an unchanged config changes nothing.
 */
public final class SecretBox {
    private static final String HMAC = "HmacSHA256";
    private static final int NONCE_BYTES = 12;
    private static final int TAG_BITS = 128;

    private final byte[] masterKey;

    public SecretBox(String masterKey) {
        this.masterKey = masterKey.getBytes(UTF_8);
    }

    public String seal(String text) {
        try {
            byte[] nonce = Arrays.copyOf(keyedHash("nonce:" + text), NONCE_BYTES);
            byte[] sealed = cipher(Cipher.ENCRYPT_MODE, nonce).doFinal(text.getBytes(UTF_8));
            return Base64.getEncoder()
                    .encodeToString(ByteBuffer.allocate(NONCE_BYTES + sealed.length)
                            .put(nonce)
                            .put(sealed)
                            .array());
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("This Java runtime cannot encrypt with AES-GCM.", e);
        }
    }

    /** A keyed hash, for comparing secret texts without storing them. */
    public String fingerprint(String text) {
        try {
            return HexFormat.of().formatHex(keyedHash("fingerprint:" + text));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("This Java runtime has no HMAC.", e);
        }
    }

    /** Decrypts a sealed text. Returns empty if it was sealed under another key. */
    public Optional<String> open(String sealed) {
        byte[] bytes = Base64.getDecoder().decode(sealed);
        try {
            Cipher cipher = cipher(Cipher.DECRYPT_MODE, Arrays.copyOf(bytes, NONCE_BYTES));
            return Optional.of(new String(cipher.doFinal(bytes, NONCE_BYTES, bytes.length - NONCE_BYTES), UTF_8));
        } catch (GeneralSecurityException e) {
            return Optional.empty();
        }
    }

    private Cipher cipher(int mode, byte[] nonce) throws GeneralSecurityException {
        Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
        cipher.init(mode, new SecretKeySpec(keyedHash("key"), "AES"), new GCMParameterSpec(TAG_BITS, nonce));
        return cipher;
    }

    private byte[] keyedHash(String text) throws GeneralSecurityException {
        Mac mac = Mac.getInstance(HMAC);
        mac.init(new SecretKeySpec(masterKey, HMAC));
        return mac.doFinal(text.getBytes(UTF_8));
    }
}
