/**
 * The daemon's own secrets: the admin token, and the encryption of credentials in the catalog. Start with {@code
 * SecretBox}.
 */
package dev.penstock.service.runtime.secrets;
