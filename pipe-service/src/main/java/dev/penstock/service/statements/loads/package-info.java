/**
 * Executes COPY INTO, with its PURGE and VALIDATION_MODE, and the SHOW statements about loads. Start with {@code
 * CopyExecutor}.
 */
package dev.penstock.service.statements.loads;
