/**
 * The interface to stored bytes, which S3, Azure, Google Cloud Storage and local folders all implement. Start with
 * {@link ObjectStore}.
 */
package dev.penstock.objectstore.access;
