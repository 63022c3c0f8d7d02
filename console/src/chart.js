// Draws a metric's last few minutes as an SVG area chart, with gaps where its value is unknown.

import { el, svg } from "./dom.js";
import { duration } from "./format.js";
import { WINDOW_MILLISECONDS } from "./metrics-poller.js";

/** The shortest time axis, so that a new chart's first points are visible. */
const MIN_SPAN_MILLISECONDS = 60_000;

/** @typedef {{at: number, value: number | null}} Point */

/**
 * @param {string} title
 * @param {Point[]} points
 * @param {(value: number) => string} format
 * @param {Point[]} [failures] drawn in red on the same scale, if there have been any
 */
export function chart(title, points, format, failures = []) {
  const now = points.at(-1)?.value ?? null;
  const top = ceiling([...points, ...failures]);
  const anyFailed = failures.some(({ value }) => value);
  return el(
    "figure",
    { class: "card chart" },
    el(
      "figcaption",
      {},
      el("span", {}, title, anyFailed && el("span", { class: "legend bad" }, "failed")),
      el("strong", {}, now === null ? "–" : format(now)),
    ),
    el("div", { class: "scale" }, ...[top, top / 2, 0].map((value) => el("span", {}, format(value)))),
    canvas(
      ...[0, 50, 100].map((y) => svg("path", { class: "rule", d: `M0,${y}H100` })),
      anyFailed && svg("g", { class: "bad" }, ...areas(failures, top)),
      ...areas(points, top),
    ),
    el("div", { class: "times" }, el("span", {}, `${duration(span(points) / 1000)} ago`), el("span", {}, "now")),
  );
}

/** @param {Point[]} points */
export function sparkline(points) {
  return canvas(...areas(points, ceiling(points)));
}

/** @param {...import("./dom.js").Child} shapes */
function canvas(...shapes) {
  return svg(
    "svg",
    { class: "plot", viewBox: "0 0 100 100", preserveAspectRatio: "none", "aria-hidden": "true" },
    ...shapes,
  );
}

/**
 * @param {Point[]} points
 * @param {number} top the value at the top of the canvas
 */
function areas(points, top) {
  const end = points.at(-1)?.at ?? 0;
  const width = span(points);
  /** @type {number[][][]} */
  const stretches = [[]];
  for (const { at, value } of points) {
    if (value === null) {
      stretches.push([]);
    } else {
      stretches.at(-1)?.push([100 - ((end - at) / width) * 100, 100 - (value / top) * 100]);
    }
  }
  return stretches
    .filter((stretch) => stretch.length > 0)
    .flatMap((stretch) => [
      svg("path", { class: "area", d: `M${stretch.join("L")}V100H${stretch[0]?.[0]}Z` }),
      svg("path", { class: "line", d: `M${stretch.join("L")}h0` }),
    ]);
}

/** @param {Point[]} points */
function span(points) {
  const known = (points.at(-1)?.at ?? 0) - (points[0]?.at ?? 0);
  const minutes = Math.max(Math.ceil(known / MIN_SPAN_MILLISECONDS), 1);
  return Math.min(minutes * MIN_SPAN_MILLISECONDS, WINDOW_MILLISECONDS);
}

/**
 * The top of the value axis: a round number at or above every point, whose half is round too.
 * @param {Point[]} points
 */
function ceiling(points) {
  const peak = Math.max(...points.map(({ value }) => value ?? 0), 0) || 1;
  const power = 10 ** Math.floor(Math.log10(peak));
  return power * ([1, 2, 3, 4, 6, 8].find((step) => step * power >= peak) ?? 10);
}
