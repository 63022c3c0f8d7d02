/** Makes untrusted text safe to print on a terminal. See {@link Printable}. */
package dev.penstock.cli.text;
