/**
 * Turns text into values. Every format, cast and inference goes through these conversions.
 *
 * <p>All of them read UTF-8 from {@code bytes[from, to)}. They work a word at a time, so the caller guarantees that
 * the array goes on for 32 bytes past {@code to}; what those bytes hold has no effect. Text that is no value of the
 * type gives a {@link dev.penstock.expressions.text.BadValue}. A parser instance serves one thread at a time.
 */
package dev.penstock.expressions.text;
