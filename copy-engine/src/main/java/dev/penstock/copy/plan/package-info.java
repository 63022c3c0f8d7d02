/**
 * Compiles a COPY, a pipe or a query on a stage into a checked plan.
 * Start with {@link CopyCompiler}.
 */
package dev.penstock.copy.plan;
