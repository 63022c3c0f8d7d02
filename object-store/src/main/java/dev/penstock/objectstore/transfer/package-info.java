/**
 * What the object stores share: resumable downloads, read-ahead, multipart uploads, the HTTP connection pool and stall
 * detection. Start with {@link HttpStore} and {@link RangeReader} for reads, and {@link PartWriter} for writes.
 */
package dev.penstock.objectstore.transfer;
