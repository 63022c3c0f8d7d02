/**
 * Converts runs of text values into typed columns, for loads and for casts.
 * Start with {@link Converters}.
 */
package dev.penstock.expressions.convert;
