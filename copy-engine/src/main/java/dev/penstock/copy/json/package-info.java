/**
 * Reads JSON with a single-pass parser that validates each document and records only where the wanted values are. Start
 * with {@link JsonFormat}; {@link DocumentParser} is the inner loop.
 */
package dev.penstock.copy.json;
