/**
 * Executes the statements that start a task or report on tasks: EXECUTE TASK, SHOW TASKS and SHOW TASK STATUS. CREATE
 * and ALTER TASK are in the package objects. Start with {@link TaskReports}.
 */
package dev.penstock.service.statements.tasks;
