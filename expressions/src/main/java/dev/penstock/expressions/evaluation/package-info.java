/**
 * The binder's back end for Java: it evaluates a typed tree over column batches.
 * Start with {@link KernelCompiler}.
 */
package dev.penstock.expressions.evaluation;
