package dev.penstock.objectstore.s3;

import dev.penstock.objectstore.access.Location;
import dev.penstock.objectstore.access.ObjectStoreException;
import dev.penstock.objectstore.transfer.Interrupts;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.S3Exception;

/** Sends requests to one bucket, and learns from error responses which region it is in and whether to sign reads. */
final class BucketClient {
    private final Provider provider;
    private final String name;
    private final S3Access access;
    private final S3Clients clients;
    private volatile @Nullable String knownRegion;
    private volatile boolean readsAnonymously;

    BucketClient(Provider provider, String name, S3Access access, S3Clients clients) {
        this.provider = provider;
        this.name = name;
        this.access = access;
        this.clients = clients;
        this.knownRegion = access.region();
    }

    /** Whether the name is that of an S3 Express One Zone directory bucket. */
    static boolean isDirectoryBucket(String name) {
        return name.endsWith("--x-s3");
    }

    private String region() {
        return Objects.requireNonNullElseGet(knownRegion, () -> clients.guessRegion(access));
    }

    String name() {
        return name;
    }

    Location locate(String key) {
        return provider.locate(name, key);
    }

    <T> T read(String key, Function<S3Client, T> request) throws ObjectStoreException {
        Interrupts.check(locate(key));
        try {
            return usesDefaultChain() && !isDirectoryBucket(name)
                    ? sendSignedOrAnonymous(request)
                    : send(request, false);
        } catch (RuntimeException e) {
            throw translate("read", key, e);
        }
    }

    /** Sends a write. A denied write is not retried anonymously, because its object would have no owner. */
    <T> T change(String key, Function<S3Client, T> request) throws ObjectStoreException {
        Interrupts.check(locate(key));
        try {
            return send(request, false);
        } catch (RuntimeException e) {
            throw translate("write", key, e);
        }
    }

    private boolean usesDefaultChain() {
        return provider == Provider.S3 && access.identity() == null;
    }

    private ObjectStoreException translate(String action, String key, RuntimeException failure) {
        boolean withoutKeys = usesDefaultChain() ? clients.defaultChainIsEmpty() : access.identity() == null;
        return new S3ErrorTranslator(action, locate(key), region(), withoutKeys).toException(failure);
    }

    private <T> T sendSignedOrAnonymous(Function<S3Client, T> request) {
        boolean anonymous = readsAnonymously;
        try {
            return send(request, anonymous);
        } catch (S3Exception first) {
            if (!S3ErrorTranslator.isDenial(first)) {
                throw first;
            }
            try {
                T response = send(request, !anonymous);
                readsAnonymously = !anonymous;
                return response;
            } catch (S3Exception second) {
                // If both are denied, report the signed request's error, which names the missing permission.
                throw !anonymous && S3ErrorTranslator.isDenial(second) ? first : second;
            }
        }
    }

    private <T> T send(Function<S3Client, T> request, boolean anonymous) {
        String tried = region();
        S3Client client = clients.get(provider, access, tried, anonymous);
        try {
            return request.apply(client);
        } catch (S3Exception e) {
            if (access.region() != null || !S3ErrorTranslator.mayBeWrongRegion(e)) {
                throw e;
            }
            String found = S3ErrorTranslator.regionNamedBy(e)
                    .or(() -> askForRegion(client))
                    .filter(named -> !named.equals(tried))
                    .orElseThrow(() -> e);
            knownRegion = found;
            return request.apply(clients.get(provider, access, found, anonymous));
        }
    }

    /** HeadBucket returns the bucket's region even in an error response. */
    private Optional<String> askForRegion(S3Client client) {
        try {
            return Optional.ofNullable(
                            client.headBucket(head -> head.bucket(name)).bucketRegion())
                    .filter(S3Access::isRegion);
        } catch (S3Exception e) {
            return S3ErrorTranslator.regionNamedBy(e);
        }
    }
}
