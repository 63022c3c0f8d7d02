// Parses scrapes of /metrics, and computes rates and lag from two of them.

/** @typedef {Map<string, number>} Totals */

/**
 * @typedef {object} Scrape
 * @property {number} at milliseconds
 * @property {Totals} node the series that have no pipe
 * @property {Map<string, Totals>} pipes each summed over its other labels, and by status as `name:STATUS`
 */

/** @typedef {{rows: number, files: number, failed: number, lag: number}} Rate rows, loaded and failed files a second; seconds */

/**
 * @param {string} text
 * @param {number} at
 * @returns {Scrape}
 */
export function parseScrape(text, at) {
  /** @type {Scrape} */
  const scrape = { at, node: new Map(), pipes: new Map() };
  for (const line of text.split("\n")) {
    const [, name, labels = "", value] = /^(?:penstock|process)_(\w+)(\{.*\})? (\S+)$/s.exec(line) ?? [];
    if (name && !name.endsWith("_bucket") && Number.isFinite(Number(value))) {
      const pairs = [...labels.matchAll(/(\w+)="((?:[^"\\]|\\.)*)"/gs)];
      const label = (/** @type {string} */ wanted) =>
        pairs
          .find(([, key]) => key === wanted)?.[2]
          ?.replace(/\\(.)/gs, (_, escaped) => (escaped === "n" ? "\n" : escaped));
      const [pipe, status] = [label("pipe"), label("status")];
      const totals = pipe === undefined ? scrape.node : (scrape.pipes.get(pipe) ?? new Map());
      for (const key of status ? [name, `${name}:${status}`] : [name]) {
        totals.set(key, (totals.get(key) ?? 0) + Number(value));
      }
      if (pipe !== undefined) {
        scrape.pipes.set(pipe, totals);
      }
    }
  }
  return scrape;
}

/**
 * Each pipe's rates between two scrapes, or null if they are of two processes, whose counters cannot be compared.
 * The lag is the mean of the files that were loaded, or the age of the oldest that waits, whichever is more.
 * @param {Scrape} before
 * @param {Scrape} after
 * @returns {Map<string, Rate> | null}
 */
export function ratesBetween(before, after) {
  if (before.node.get("start_time_seconds") !== after.node.get("start_time_seconds")) {
    return null;
  }
  const seconds = (after.at - before.at) / 1000;
  return new Map(
    [...after.pipes].map(([pipe, totals]) => {
      const rise = (/** @type {string} */ name) =>
        Math.max((totals.get(name) ?? 0) - (before.pipes.get(pipe)?.get(name) ?? 0), 0);
      const meanLag = rise("ingest_lag_seconds_sum") / Math.max(rise("ingest_lag_seconds_count"), 1);
      const lag = Math.max(meanLag, totals.get("oldest_pending_seconds") ?? 0);
      const files = (rise("files_total:LOADED") + rise("files_total:PARTIALLY_LOADED")) / seconds;
      const failed = rise("files_total:LOAD_FAILED") / seconds;
      return [pipe, { rows: rise("rows_loaded_total") / seconds, files, failed, lag }];
    }),
  );
}
