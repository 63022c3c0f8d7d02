/** Executes SHOW and DESCRIBE for the objects in the catalog. Start with {@code ShowObjectsExecutor}. */
package dev.penstock.service.statements.show;
