/** Routes outgoing HTTP through the proxy that the environment names. Start with {@code EnvironmentProxies}. */
package dev.penstock.service.runtime.proxy;
