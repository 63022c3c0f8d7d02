package dev.penstock.copy.load;

import java.time.Duration;

/**
 * A load's progress. It is computed on request, so a load that nobody watches does no counting.
 *
 * @param filesDone those that have an outcome, of whatever kind
 * @param rowsRead rejected ones too; none is in the table before the commit
 * @param stageIsSlow whether a part of the load is held up by the stage's store
 * @param stageSilence the longest that a part has now been waiting for data from the stage
 */
public record LoadProgress(long filesDone, long files, long rowsRead, boolean stageIsSlow, Duration stageSilence) {}
