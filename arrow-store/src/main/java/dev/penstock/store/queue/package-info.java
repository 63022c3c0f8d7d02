/** Each pipe's durable queue of files to load, and the files that it has set aside. Start with {@link FileQueue}. */
package dev.penstock.store.queue;
