// A table of rows of SHOW LOADS.

import { el } from "./dom.js";
import { bytes, count, localTime } from "./format.js";
import { table } from "./grid.js";
import { loadBadge, showLoad } from "./load-details.js";
import { button } from "./widgets.js";

/** @typedef {import("./statements.js").Fields} Fields */

export const WAITING = "QUEUED,LOADING";
export const LOADED = "LOADED,PARTIALLY_LOADED";

/** @param {import("./metrics-poller.js").MetricsPoller} poller */
export function loadTable(poller) {
  /** @type {import("./grid.js").Column<Fields>[]} */
  const columns = [
    ["File", (load) => fileCell(load, poller), "wide"],
    ["Status", loadBadge],
    ["Rows", (load) => load.finished_at && count(load.rows_loaded), "number"],
    ["Rejected", (load) => load.finished_at && count(load.rows_rejected), "number"],
    ["Size", (load) => bytes(load.bytes), "number"],
    ["Table", (load) => load.table],
    ["Finished", (load) => localTime(load.finished_at), "quiet"],
  ];
  return table("Loads", columns, (load) => load.load_id ?? `${load.pipe} ${load.file}`);
}

/**
 * @param {Fields} load
 * @param {import("./metrics-poller.js").MetricsPoller} poller
 */
function fileCell(load, poller) {
  const file = load.file ?? "";
  const start = file.lastIndexOf("/") + 1;
  const current = load.is_current === "true";
  return el(
    "div",
    { class: current ? "file" : "file settled" },
    button(file.slice(start) || file, () => showLoad(load, poller), { class: "link name" }),
    el("small", { title: file }, (current && load.error) || file.slice(0, start)),
  );
}
