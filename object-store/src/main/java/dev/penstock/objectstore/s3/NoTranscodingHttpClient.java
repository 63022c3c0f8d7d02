package dev.penstock.objectstore.s3;

import software.amazon.awssdk.http.ExecutableHttpRequest;
import software.amazon.awssdk.http.HttpExecuteRequest;
import software.amazon.awssdk.http.SdkHttpClient;
import software.amazon.awssdk.http.SdkHttpMethod;
import software.amazon.awssdk.http.SdkHttpRequest;

/**
 * Stops Google and Cloudflare R2 from decompressing objects stored with {@code Content-Encoding: gzip}, which would
 * leave them with no length and no ranges. It adds {@code Accept-Encoding: gzip} after signing, because Google rewrites
 * that header before it checks the signature. Other servers do not get it, since a proxy might then compress plain
 * objects.
 *
 * @param toAnyHost true to add the header for every host, false for only the known ones
 */
record NoTranscodingHttpClient(SdkHttpClient connections, boolean toAnyHost) implements SdkHttpClient {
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
