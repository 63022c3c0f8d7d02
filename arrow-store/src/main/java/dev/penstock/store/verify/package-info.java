/** The checks behind {@code penstock verify}. Start with {@link Verifier}. */
package dev.penstock.store.verify;
