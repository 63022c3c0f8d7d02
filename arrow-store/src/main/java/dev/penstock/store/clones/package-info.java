/**
 * CREATE TABLE … CLONE: a copy of a table's rows, together with its record of the files that they came from. Start with
 * {@link TableCloner}.
 */
package dev.penstock.store.clones;
