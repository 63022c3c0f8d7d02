// The live charts of one pipe, or of all.

import { chart } from "./chart.js";
import { el } from "./dom.js";
import { compact, duration } from "./format.js";

/** @typedef {import("./metrics-poller.js").MetricsPoller} MetricsPoller */

/**
 * @param {MetricsPoller} poller
 * @param {string} pipe or empty, for all
 */
export function pipeCharts(poller, pipe) {
  const source = chartsCaveat(poller);
  return [
    chart("Rows a second", series(poller, pipe, "rows"), compact),
    chart("Files loaded a second", series(poller, pipe, "files"), compact, series(poller, pipe, "failed")),
    chart("Lag", series(poller, pipe, "lag"), duration),
    source && el("p", { class: "hint" }, source),
  ];
}

/**
 * @param {MetricsPoller} poller
 * @param {string} pipe or empty, for the sum of all rates and the worst of all lags
 * @param {keyof import("./rates.js").Rate} figure
 */
export function series(poller, pipe, figure) {
  return poller.samples.map(({ at, rates }) => {
    const values = (pipe ? [rates?.get(pipe)] : [...(rates?.values() ?? [])]).map((rate) => rate?.[figure] ?? 0);
    return { at, value: rates && values.reduce((a, b) => (figure === "lag" ? Math.max(a, b) : a + b), 0) };
  });
}

/** @param {MetricsPoller} poller */
function chartsCaveat(poller) {
  const nodes = poller.latest?.node.get("nodes") ?? 1;
  if (poller.failing && !poller.silent) {
    return "The charts stand still, since /metrics is refused.";
  }
  return nodes > 1 && `The charts show one node of ${nodes}, that at ${location.host}. The counts are of all.`;
}
