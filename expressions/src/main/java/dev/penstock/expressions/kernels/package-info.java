/**
 * The machinery with which functions compute over column batches in Java.
 * Start with {@link Rowwise}.
 */
package dev.penstock.expressions.kernels;
