/**
 * The object store for S3, S3-compatible servers and Google Cloud Storage, on the AWS SDK. Start with {@link S3Stores}.
 */
package dev.penstock.objectstore.s3;
