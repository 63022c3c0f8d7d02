/** The catalog's named objects, such as tables, stages and pipes, stored as JSON. Start with {@link Definitions}. */
package dev.penstock.store.definitions;
