// Shows the parts of a row of SHOW PIPE STATUS, in the list of pipes and on a pipe's own page.

import { el } from "./dom.js";
import { ago, count, counted, duration, localTime } from "./format.js";
import { LOADED, WAITING } from "./load-table.js";
import { runPipeCommand, setPaused } from "./pipe-commands.js";
import { badge, button, confirmed, route } from "./widgets.js";

/** @typedef {import("./statements.js").Fields} Fields */
/** @typedef {import("./metrics-poller.js").MetricsPoller} MetricsPoller */

const STATUS_OF_COUNT = { failed: "LOAD_FAILED", held: "HELD", waiting: WAITING, files_loaded: LOADED };

/**
 * @param {Fields} pipe
 * @param {MetricsPoller} poller
 */
export function state(pipe, poller) {
  return badge(poller.outage ? "UNKNOWN" : pipe.state);
}

/**
 * A count of files, linked to the Loads page with the matching filter.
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
 * The age of the oldest waiting file. It prefers the metrics, which are polled more often than the pipe's status.
 * @param {Fields} pipe
 * @param {MetricsPoller} poller
 */
export function oldest({ pipe, waiting, lag_seconds }, poller) {
  const seconds = poller.latest?.pipes.get(pipe ?? "")?.get("oldest_pending_seconds") || Number(lag_seconds);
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
 * @param {MetricsPoller} poller
 */
export function pipeActions({ pipe, state, failed }, poller) {
  const name = pipe ?? "";
  /** @type {(label: string, work: () => Promise<unknown>, disabled?: boolean) => HTMLElement} */
  const action = (label, work, disabled) =>
    button(label, () => work().finally(() => poller.changed()), { "aria-label": `${label} ${name}`, disabled });
  const consequence = "This lists the pipe's location and queues every file that it has yet to load, however old.";
  const paused = state === "PAUSED";
  return el(
    "div",
    { class: "actions" },
    action(paused ? "Resume" : "Pause", () => setPaused(name, !paused)),
    action(
      "Refresh",
      async () => (await confirmed("Refresh", `Refresh ${name}?`, consequence)) && runPipeCommand(name, "REFRESH"),
    ),
    action("Retry", () => runPipeCommand(name, "RETRY"), failed === "0" && !state?.startsWith("STALLED")),
  );
}
