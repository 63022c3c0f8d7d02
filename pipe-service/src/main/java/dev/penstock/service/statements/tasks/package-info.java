/**
 * Executes the statements that start, cancel or report on tasks, such as EXECUTE TASK and SHOW TASKS. CREATE and ALTER
 * TASK are in the package objects. Start with {@link TaskCommands}.
 */
package dev.penstock.service.statements.tasks;
