/**
 * Object stores on the local file system: {@link FolderStore} for any folder, and {@link StageFolders} for internal
 * stages. Start with {@link FolderStore}.
 */
package dev.penstock.objectstore.folder;
