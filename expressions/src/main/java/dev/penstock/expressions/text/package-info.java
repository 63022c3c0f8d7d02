/**
 * Parses text into typed values, for every file format, cast and inference. {@link LongParser} is a typical parser.
 *
 * <p>Parsers read UTF-8 from {@code bytes[from, to)}, eight bytes at a time, so the array must extend 32 bytes past
 * {@code to}; those bytes are ignored. Invalid text throws {@link BadValueException}. Parser instances are not thread-safe.
 */
package dev.penstock.expressions.text;
