/**
 * Defines stages and storage integrations, and opens their object stores. Start with {@code StageAccess}, through which
 * statements and pipes reach a stage, and then {@code Stages}.
 */
package dev.penstock.service.runtime.stages;
