/**
 * The listener for local folders, which watches them through the operating system and reports files once they stop
 * changing. Start with {@link FolderListener}.
 */
package dev.penstock.notifier.folder;
