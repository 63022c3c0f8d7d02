package dev.penstock.store.definitions;

/**
 * Where pipes announce their failed and held files. Its name has one part.
 *
 * @param provider {@code AWS_SQS}, {@code KAFKA} or {@code WEBHOOK}
 * @param destination enough to recognise it by, with no secret
 * @param sealedOptions the options that say how to reach it, as SQL, encrypted by the caller
 */
public record NotificationIntegration(
        QualifiedName name, boolean enabled, String provider, String destination, String sealedOptions, String comment)
        implements Definition {}
