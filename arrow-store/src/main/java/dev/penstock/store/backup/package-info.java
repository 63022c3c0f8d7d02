/** Copies a store: into a backup folder ({@link Backup}), or to a new catalog and warehouse ({@link Move}). */
package dev.penstock.store.backup;
