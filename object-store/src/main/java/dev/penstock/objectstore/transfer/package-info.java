/**
 * What the object stores share: resumable downloads, multipart uploads, the HTTP connection pool and stall detection.
 * Start with {@link HttpStore} for reads and {@link PartWriter} for writes.
 */
package dev.penstock.objectstore.transfer;
