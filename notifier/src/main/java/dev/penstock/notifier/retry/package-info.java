/** What all listeners share: their threads, and retries with back-off. Start with {@link ListenerThreads}. */
package dev.penstock.notifier.retry;
