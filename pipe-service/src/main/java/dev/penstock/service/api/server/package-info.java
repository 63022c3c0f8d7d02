/**
 * The HTTP server and its controllers: the only package that uses Micronaut. Start with {@code HttpServer}; every
 * request passes {@code LoginFilter} first.
 */
package dev.penstock.service.api.server;
