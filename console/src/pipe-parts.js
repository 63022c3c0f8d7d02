// Shows the parts of a row of SHOW PIPE STATUS, in the list of pipes and on a pipe's own page.

import { el } from "./dom.js";
import { ago, count, counted, duration, localTime } from "./format.js";
import { LOADED, WAITING } from "./load-table.js";
import { order, setPaused } from "./orders.js";
import { badge, button, confirmed, route } from "./widgets.js";

/** @typedef {import("./statements.js").Fields} Fields */
/** @typedef {import("./pulse.js").Pulse} Pulse */

const STATUS_OF_COUNT = { failed: "LOAD_FAILED", held: "HELD", waiting: WAITING, files_loaded: LOADED };

/**
 * @param {Fields} pipe
 * @param {Pulse} pulse
 */
export function state(pipe, pulse) {
  return badge(pulse.outage ? "UNKNOWN" : pipe.state);
}

/**
 * A count of files that links to exactly those.
 * @param {Fields} pipe
 * @param {keyof typeof STATUS_OF_COUNT} column
 */
export function fileCount(pipe, column) {
  const href = route("loads", { pipe: pipe.pipe, status: STATUS_OF_COUNT[column], current: "true" });
  return pipe[column] === "0"
    ? el("span", { class: "none" }, "0")
    : el("a", { class: `count ${column}`, href }, count(pipe[column]));
}

/**
 * The age of the oldest comes from the metrics, which are fresher than a status that is asked for only on a change.
 * @param {Fields} pipe
 * @param {Pulse} pulse
 */
export function oldest({ pipe, waiting, lag_seconds }, pulse) {
  const seconds = pulse.latest?.pipes.get(pipe ?? "")?.get("oldest_pending_seconds") || Number(lag_seconds);
  return waiting !== "0" && duration(Math.floor(seconds));
}

/** @param {Fields} pipe */
export function lastLoad({ last_loaded_at }) {
  return last_loaded_at ? el("span", { title: localTime(last_loaded_at) }, ago(last_loaded_at)) : "Never";
}

/** @param {Fields} pipe */
export function olderFiles({ older }) {
  return older !== "0" && `${counted(older, "file")} from before the pipe will load on a refresh.`;
}

/**
 * @param {Fields} status
 * @param {Pulse} pulse
 */
export function pipeActions({ pipe, state, failed }, pulse) {
  const name = pipe ?? "";
  /** @type {(label: string, work: () => Promise<unknown>, disabled?: boolean) => HTMLElement} */
  const action = (label, work, disabled) =>
    button(label, () => work().finally(() => pulse.changed()), { "aria-label": `${label} ${name}`, disabled });
  const consequence = "This lists the pipe's location and queues every file that it has yet to load, however old.";
  const paused = state === "PAUSED";
  return el(
    "div",
    { class: "actions" },
    action(paused ? "Resume" : "Pause", () => setPaused(name, !paused)),
    action(
      "Refresh",
      async () => (await confirmed("Refresh", `Refresh ${name}?`, consequence)) && order(name, "REFRESH"),
    ),
    action("Retry", () => order(name, "RETRY"), failed === "0" && !state?.startsWith("STALLED")),
  );
}
