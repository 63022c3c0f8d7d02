/**
 * Table versions: which rows of which segments a table has at each version. {@link VersionWriter} applies a {@link
 * TableChange}, and {@link VersionReader} answers snapshots and changes.
 */
package dev.penstock.store.versions;
