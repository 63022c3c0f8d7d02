package dev.penstock.objectstore.azure;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import software.amazon.awssdk.http.SdkHttpRequest;

/** An Azure shared access signature (SAS): a query string that authorizes requests. */
public final class SasToken {
    private static final Pattern PARAMETER = Pattern.compile("([a-z]+)=((?:[!-~&&[^%]]|%\\p{XDigit}{2})*+)");

    private record Parameter(String name, String value) {}

    private final List<Parameter> parameters = new ArrayList<>();

    /** Parses a token, with or without the leading question mark. */
    public SasToken(String text) {
        for (String written : text.strip().replaceFirst("^\\?", "").split("&", -1)) {
            Matcher parts = PARAMETER.matcher(written);
            if (!parts.matches()) {
                throw malformed();
            }
            // A signature is base64, so an unescaped plus must not be decoded as a space.
            parameters.add(new Parameter(
                    parts.group(1), URLDecoder.decode(parts.group(2).replace("+", "%2B"), UTF_8)));
        }
        if (value("sig").filter(signature -> !signature.isEmpty()).isEmpty()) {
            throw malformed();
        }
    }

    void addTo(SdkHttpRequest.Builder request) {
        parameters.forEach(parameter -> request.putRawQueryParameter(parameter.name(), parameter.value()));
    }

    /** The expiry time, or empty if a stored access policy sets it. */
    Optional<Instant> expiry() {
        try {
            return value("se").map(SasToken::time);
        } catch (DateTimeParseException e) {
            return Optional.empty();
        }
    }

    /** Azure takes a date, or a time with or without seconds. */
    private static Instant time(String text) {
        return OffsetDateTime.parse(text.contains("T") ? text : text + "T00:00Z")
                .toInstant();
    }

    private Optional<String> value(String name) {
        return parameters.stream()
                .filter(parameter -> parameter.name().equals(name))
                .map(Parameter::value)
                .findFirst();
    }

    private static IllegalArgumentException malformed() {
        return new IllegalArgumentException("A SAS token is a query string with a signature, such as"
                + " '?sv=...&sp=rl&sig=...'. It is not a URL, a connection string or an account key.");
    }

    @Override
    public String toString() {
        return "SasToken[hidden]";
    }
}
