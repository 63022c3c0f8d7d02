package dev.penstock.objectstore.s3;

import dev.penstock.objectstore.access.Location;
import dev.penstock.objectstore.access.ObjectStoreException;
import dev.penstock.objectstore.access.ObjectStoreException.Changed;
import java.util.Optional;
import software.amazon.awssdk.services.s3.model.HeadObjectResponse;

/** Deletes an object only if it still has a given ETag. */
final class ConditionalDeletes {
    private final BucketClient bucket;
    private final IfMatchProbe probe;

    ConditionalDeletes(BucketClient bucket) {
        this.bucket = bucket;
        this.probe = new IfMatchProbe(bucket);
    }

    void delete(String key, String etag) throws ObjectStoreException {
        String quoted = '"' + etag + '"';
        if (bucket.locate(key).scheme() == Location.Scheme.GCS) {
            HeadObjectResponse current = bucket.read(
                    key,
                    client ->
                            client.headObject(head -> head.bucket(bucket.name()).key(key)));
            if (!quoted.equals(current.eTag())) {
                throw new Changed(bucket.locate(key));
            }
            Optional<String> generation = current.sdkHttpResponse().firstMatchingHeader("x-goog-generation");
            if (generation.isPresent()) {
                deleteGeneration(key, generation.get());
                return;
            }
        }
        probe.requireSupport(key);
        bucket.change(
                key,
                client -> client.deleteObject(
                        delete -> delete.bucket(bucket.name()).key(key).ifMatch(quoted)));
    }

    /** Google's XML API takes a generation, not an ETag, as the condition of a change. */
    private void deleteGeneration(String key, String generation) throws ObjectStoreException {
        bucket.change(
                key,
                client -> client.deleteObject(delete -> delete.bucket(bucket.name())
                        .key(key)
                        .overrideConfiguration(request ->
                                request.putHeader(GoogleSigningHttpClient.IF_GENERATION_MATCH, generation))));
    }
}
