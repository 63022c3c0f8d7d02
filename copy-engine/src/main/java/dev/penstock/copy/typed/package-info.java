/**
 * What the typed formats, Avro and Parquet, share: column types, string options, and formatting values as text. Start
 * with {@link ValueFormatter}.
 */
package dev.penstock.copy.typed;
