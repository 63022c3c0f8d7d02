/**
 * The object store for Azure Blob Storage, which calls the REST API directly with a SAS token. Start with {@link
 * AzureStores}.
 */
package dev.penstock.objectstore.azure;
