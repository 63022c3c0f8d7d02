/**
 * A streaming gzip decompressor, written here because the JDK's zlib is what limits the load of a gzipped file. Start
 * with {@link dev.penstock.copy.gzip.GzipStream}.
 */
package dev.penstock.copy.gzip;
