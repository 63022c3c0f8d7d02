/**
 * Streams: where each stands in its table's versions, and which rows it gives from there. Start with {@link
 * StreamRows}.
 */
package dev.penstock.store.streams;
