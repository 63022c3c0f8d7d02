/** The threads and the memory budget that all loads share. Start with {@link Workers}. */
package dev.penstock.copy.workers;
