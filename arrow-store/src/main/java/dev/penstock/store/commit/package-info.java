/**
 * The one transaction through which rows and definitions change. Start with {@link Transaction}, then {@link
 * Committer}.
 */
package dev.penstock.store.commit;
