/**
 * The statements with which operators steer pipes and ask about files: ALTER PIPE's file commands, SHOW PIPE STATUS and
 * EXPLAIN FILE. Start with {@link PipeStatements}.
 */
package dev.penstock.service.statements.control;
