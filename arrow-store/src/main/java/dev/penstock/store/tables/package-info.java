/** {@link TableStore} is the entry point of this module: an open store, with all of its parts wired together. */
package dev.penstock.store.tables;
