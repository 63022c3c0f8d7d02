/**
 * Turns a file's stored bytes into buffers of UTF-8: decompression, character encodings, checksums and slicing. Start
 * with {@link TextInput} and {@link Slicer}.
 */
package dev.penstock.copy.input;
