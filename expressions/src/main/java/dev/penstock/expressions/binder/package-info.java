/**
 * Turns the syntax tree of an expression into a typed tree, for COPY, defaults and queries alike.
 * Start with {@link Binder}.
 */
package dev.penstock.expressions.binder;
