/** The statements that remove rows or rewrite segments: DELETE, VACUUM and SHOW SEGMENTS. */
package dev.penstock.service.statements.rows;
