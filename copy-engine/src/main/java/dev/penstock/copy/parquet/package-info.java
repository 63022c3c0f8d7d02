/**
 * Reads Parquet files column by column, using only Parquet's Thrift metadata classes and the compression libraries.
 * Start with {@link ParquetFormat}; {@link ColumnReader} decodes the pages.
 */
package dev.penstock.copy.parquet;
