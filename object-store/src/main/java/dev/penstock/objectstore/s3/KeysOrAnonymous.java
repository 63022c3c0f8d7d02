package dev.penstock.objectstore.s3;

import java.time.Duration;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import software.amazon.awssdk.auth.credentials.AnonymousCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.utils.SdkAutoCloseable;

/**
 * Provides the default chain's credentials, or anonymous ones if it has none. A fruitless search can take seconds, so
 * it is repeated at most once a minute.
 */
final class KeysOrAnonymous implements AwsCredentialsProvider {
    private static final Logger LOG = LoggerFactory.getLogger(KeysOrAnonymous.class);
    private static final Duration SEARCH_INTERVAL = Duration.ofMinutes(1);
    private static final AwsCredentials ANONYMOUS =
            AnonymousCredentialsProvider.create().resolveCredentials();

    private final AwsCredentialsProvider chain;
    private volatile boolean foundOnce;
    private volatile boolean foundNone;
    private volatile long searchedAtNanos;

    KeysOrAnonymous(AwsCredentialsProvider chain) {
        this.chain = chain;
    }

    @Override
    public AwsCredentials resolveCredentials() {
        if (foundNone) {
            if (System.nanoTime() - searchedAtNanos < SEARCH_INTERVAL.toNanos()) {
                return ANONYMOUS;
            }
            // The other threads stay anonymous while this one searches.
            searchedAtNanos = System.nanoTime();
        }
        try {
            AwsCredentials keys = chain.resolveCredentials();
            foundOnce = true;
            foundNone = false;
            return keys;
        } catch (DefaultChain.Unusable e) {
            foundNone = false;
            throw e;
        } catch (SdkException e) {
            // If there were credentials before, this is a failure to refresh them: do not fall back to anonymous.
            if (foundOnce || Thread.currentThread().isInterrupted()) {
                throw e;
            }
            LOG.debug("The AWS default chain has no credentials, so requests are anonymous.", e);
            searchedAtNanos = System.nanoTime();
            foundNone = true;
            return ANONYMOUS;
        }
    }

    boolean foundNone() {
        return foundNone;
    }

    void closeChain() {
        if (chain instanceof SdkAutoCloseable closeable) {
            closeable.close();
        }
    }
}
