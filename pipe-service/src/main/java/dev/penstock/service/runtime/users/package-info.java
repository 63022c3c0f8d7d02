/** Users, roles and authentication by password, token or key pair. Start with {@code Accounts}. */
package dev.penstock.service.runtime.users;
