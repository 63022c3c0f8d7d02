package dev.penstock.objectstore.s3;

import software.amazon.awssdk.http.ExecutableHttpRequest;
import software.amazon.awssdk.http.HttpExecuteRequest;
import software.amazon.awssdk.http.SdkHttpClient;
import software.amazon.awssdk.http.SdkHttpMethod;
import software.amazon.awssdk.http.SdkHttpRequest;

/**
 * Asks Google and Cloudflare R2 for objects as they are stored. Unless a request accepts gzip, they decompress an object
 * with that Content-Encoding, which then has no length and no ranges. Other servers are not asked, since a proxy before
 * them might compress what is stored plain. Google rewrites the header before it checks the signature, so it is added
 * here, after the signing.
 *
 * @param toAnyHost false to go by the name of the request's host
 */
record StoredBytes(SdkHttpClient connections, boolean toAnyHost) implements SdkHttpClient {
    private static boolean decompresses(String host) {
        return host.endsWith(".r2.cloudflarestorage.com") || host.equals("storage.googleapis.com");
    }

    @Override
    public ExecutableHttpRequest prepareRequest(HttpExecuteRequest signed) {
        SdkHttpRequest request = signed.httpRequest();
        boolean reads = request.method() == SdkHttpMethod.GET || request.method() == SdkHttpMethod.HEAD;
        // A listing, which has a query, must come as plain XML.
        if (!reads || request.numRawQueryParameters() > 0 || !(toAnyHost || decompresses(request.host()))) {
            return connections.prepareRequest(signed);
        }
        return connections.prepareRequest(HttpExecuteRequest.builder()
                .request(request.copy(copy -> copy.putHeader("Accept-Encoding", "gzip")))
                .build());
    }

    /** The connections are shared, and closed by their owner. */
    @Override
    public void close() {}
}
