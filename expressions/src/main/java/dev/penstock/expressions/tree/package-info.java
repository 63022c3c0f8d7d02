/**
 * The typed tree that the binder makes and the two back ends take.
 * Start with {@link Term}.
 */
package dev.penstock.expressions.tree;
