/** {@link Sequences} gives out the values of AUTOINCREMENT columns. */
package dev.penstock.store.sequences;
