/** Reads a staged file into batches without storing them, for queries on stages. Start with {@link FileScan}. */
package dev.penstock.copy.scan;
