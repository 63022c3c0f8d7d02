/**
 * Reads CSV and other delimited text, and infers from a file's first lines what the statement leaves unsaid. Start with
 * {@link CsvFormat}; {@link RecordScanner} is the inner loop.
 */
package dev.penstock.copy.csv;
