package dev.penstock.objectstore.s3;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import software.amazon.awssdk.http.ExecutableHttpRequest;
import software.amazon.awssdk.http.HttpExecuteRequest;
import software.amazon.awssdk.http.SdkHttpClient;
import software.amazon.awssdk.http.SdkHttpRequest;

/**
 * Re-signs a conditional delete with Google's V4 signature. Google rejects a request that mixes {@code x-goog-} headers
 * with the SDK's {@code x-amz-} ones, and its generation precondition has no {@code x-amz-} form.
 */
record GoogleSigningHttpClient(SdkHttpClient connections, S3Access.Keys keys) implements SdkHttpClient {
    static final String IF_GENERATION_MATCH = "x-goog-if-generation-match";

    private static final String ALGORITHM = "GOOG4-HMAC-SHA256";
    private static final String PAYLOAD = "UNSIGNED-PAYLOAD";

    @Override
    public ExecutableHttpRequest prepareRequest(HttpExecuteRequest signed) {
        SdkHttpRequest request = signed.httpRequest();
        return connections.prepareRequest(request.firstMatchingHeader(IF_GENERATION_MATCH)
                .map(generation -> HttpExecuteRequest.builder()
                        .request(sign(request, generation))
                        .build())
                .orElse(signed));
    }

    /** Signs a request that has no query string and no body. */
    private SdkHttpRequest sign(SdkHttpRequest request, String generation) {
        String time = request.firstMatchingHeader("X-Amz-Date").orElseThrow();
        String scope = time.substring(0, time.indexOf('T')) + "/auto/storage/goog4_request";
        Map<String, String> headers = new TreeMap<>(Map.of(
                "host",
                request.firstMatchingHeader("Host").orElseThrow(),
                "x-goog-content-sha256",
                PAYLOAD,
                "x-goog-date",
                time,
                IF_GENERATION_MATCH,
                generation));
        String names = String.join(";", headers.keySet());
        String lines = headers.entrySet().stream()
                .map(header -> header.getKey() + ":" + header.getValue() + "\n")
                .collect(Collectors.joining());
        String canonical = String.join("\n", request.method().name(), request.encodedPath(), "", lines, names, PAYLOAD);

        SdkHttpRequest.Builder result = request.toBuilder().clearHeaders();
        headers.forEach(result::putHeader);
        return result.putHeader(
                        "Authorization",
                        "%s Credential=%s/%s, SignedHeaders=%s, Signature=%s"
                                .formatted(ALGORITHM, keys.id(), scope, names, signature(canonical, time, scope)))
                .build();
    }

    private String signature(String canonical, String time, String scope) {
        try {
            byte[] key = ("GOOG4" + keys.secret()).getBytes(UTF_8);
            for (String part : scope.split("/", -1)) {
                key = hmac(key, part);
            }
            String digest = HexFormat.of()
                    .formatHex(MessageDigest.getInstance("SHA-256").digest(canonical.getBytes(UTF_8)));
            return HexFormat.of().formatHex(hmac(key, String.join("\n", ALGORITHM, time, scope, digest)));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("Every Java has SHA-256.", e);
        }
    }

    private static byte[] hmac(byte[] key, String text) throws GeneralSecurityException {
        Mac mac = Mac.getInstance("HmacSHA256");
        mac.init(new SecretKeySpec(key, mac.getAlgorithm()));
        return mac.doFinal(text.getBytes(UTF_8));
    }

    /** The connections are shared, and closed by their owner. */
    @Override
    public void close() {}
}
