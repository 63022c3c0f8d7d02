// The live charts of one pipe, or of all.

import { chart } from "./chart.js";
import { el } from "./dom.js";
import { compact, duration } from "./format.js";

/** @typedef {import("./pulse.js").Pulse} Pulse */

/**
 * @param {Pulse} pulse
 * @param {string} pipe or empty, for all
 */
export function pipeCharts(pulse, pipe) {
  const source = provenance(pulse);
  return [
    chart("Rows a second", series(pulse, pipe, "rows"), compact),
    chart("Files loaded a second", series(pulse, pipe, "files"), compact, series(pulse, pipe, "failed")),
    chart("Lag", series(pulse, pipe, "lag"), duration),
    source && el("p", { class: "hint" }, source),
  ];
}

/**
 * @param {Pulse} pulse
 * @param {string} pipe or empty, for the sum of all rates and the worst of all lags
 * @param {keyof import("./rates.js").Rate} figure
 */
export function series(pulse, pipe, figure) {
  return pulse.samples.map(({ at, rates }) => {
    const values = (pipe ? [rates?.get(pipe)] : [...(rates?.values() ?? [])]).map((rate) => rate?.[figure] ?? 0);
    return { at, value: rates && values.reduce((a, b) => (figure === "lag" ? Math.max(a, b) : a + b), 0) };
  });
}

/** @param {Pulse} pulse */
function provenance(pulse) {
  const nodes = pulse.latest?.node.get("nodes") ?? 1;
  if (pulse.failing && !pulse.silent) {
    return "The charts stand still, since /metrics is refused.";
  }
  return nodes > 1 && `The charts show one node of ${nodes}, that at ${location.host}. The counts are of all.`;
}
