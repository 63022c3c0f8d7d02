/** Infers column names and types from files, for INFER_SCHEMA and schema evolution. Start with {@link SchemaInferrer}. */
package dev.penstock.copy.inference;
