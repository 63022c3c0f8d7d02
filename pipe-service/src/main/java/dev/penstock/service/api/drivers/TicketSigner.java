package dev.penstock.service.api.drivers;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.JWSObject;
import com.nimbusds.jose.Payload;
import com.nimbusds.jose.crypto.MACSigner;
import com.nimbusds.jose.crypto.MACVerifier;
import dev.penstock.service.runtime.users.LoginRefusedException;
import java.io.IOException;
import java.security.SecureRandom;
import java.text.ParseException;
import java.time.Duration;
import java.time.InstantSource;

/**
 * Signs and verifies the tickets in presigned URLs, on which drivers send no login. Like sessions, the key ends with
 * the process.
 */
public final class TicketSigner {
    public static final String PATH = "/session/stage-file";
    public static final String PARAMETER = "ticket";

    private static final Duration LIFETIME = Duration.ofHours(4);
    private static final ObjectMapper JSON = new ObjectMapper();

    private record Signed(Ticket ticket, long expires) {}

    private final byte[] key = new byte[32];
    private final InstantSource clock;

    public TicketSigner(InstantSource clock) {
        this.clock = clock;
        new SecureRandom().nextBytes(key);
    }

    public String sign(Ticket ticket) {
        Signed content = new Signed(ticket, clock.instant().plus(LIFETIME).getEpochSecond());
        JWSObject signed = new JWSObject(
                new JWSHeader(JWSAlgorithm.HS256),
                new Payload(JSON.valueToTree(content).toString()));
        try {
            signed.sign(new MACSigner(key));
        } catch (JOSEException e) {
            throw new IllegalStateException("Every JDK has HMAC with SHA-256.", e);
        }
        return signed.serialize();
    }

    /** Verifies a ticket. Throws {@link LoginRefusedException} if this process did not sign it, or it has expired. */
    public Ticket read(String text) {
        try {
            JWSObject signed = JWSObject.parse(text);
            if (signed.verify(new MACVerifier(key))) {
                Signed content = JSON.readValue(signed.getPayload().toBytes(), Signed.class);
                if (clock.instant().getEpochSecond() < content.expires()) {
                    return content.ticket();
                }
            }
        } catch (ParseException | JOSEException | IOException | RuntimeException e) {
            // A malformed ticket is refused like a forged one.
        }
        throw new LoginRefusedException("390303", "The URL is not valid, or has expired. Run the PUT or GET again.");
    }
}
