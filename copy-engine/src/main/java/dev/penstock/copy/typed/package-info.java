/**
 * What the typed formats, Avro and Parquet, share: logical types, string options, and the two ways from a stored value
 * to a column. Start with {@link TypedCopy}, the direct way, and {@link ValueFormatter}, the way through text.
 */
package dev.penstock.copy.typed;
