/**
 * The syntax tree: immutable records that describe a statement as written, with no names resolved or types checked.
 * Start with {@link Statement}, {@link Query} and {@link Expression}.
 */
package dev.penstock.sql.tree;
