/**
 * Resolves the names of objects, types and options that statements use.
 * Start with {@link Names}.
 */
package dev.penstock.expressions.names;
