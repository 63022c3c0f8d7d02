// Lists a stage's files, and previews one of them.

import { el } from "./dom.js";
import { bytes, count, counted, localTime } from "./format.js";
import { resultGrid, table } from "./grid.js";
import { hasRole } from "./session.js";
import { literal } from "./sql.js";
import { run } from "./statements.js";
import { uploader } from "./uploader.js";
import { button, drawer, empty, field, form, region, route, textInput } from "./widgets.js";

/**
 * @typedef {object} Stage
 * @property {string} reference as a statement names it, such as `@"D"."S"."UPLOADS"`
 * @property {string} listedUnder what LIST puts before each path
 * @property {boolean} internal
 */

const MAX_FILES = 500;
const PREVIEW_RECORDS = 100;
const LINES = `TYPE = CSV FIELD_DELIMITER = NONE FIELD_OPTIONALLY_ENCLOSED_BY = NONE
  REPLACE_INVALID_CHARACTERS = TRUE EMPTY_FIELD_AS_NULL = FALSE NULL_IF = ()`;

/**
 * @param {Stage} stage
 * @param {AbortSignal} signal
 * @param {import("./metrics-poller.js").MetricsPoller} poller
 */
export function stageView(stage, signal, poller) {
  const prefix = textInput({ type: "search", placeholder: "2026/03/" });
  const files = region(signal, "stack");
  const list = () => files.show((latest) => listing(stage, prefix.value, latest));
  list();
  // List again only after a change, not on every poll, since a bucket's owner pays for each listing.
  poller.addEventListener("changed", list, { signal });
  return [
    stage.internal && hasRole("LOADER") && uploader(stage.reference, list),
    form("bar", list, field("Paths that start with", prefix, "grow"), el("button", {}, "List")),
    files.element,
  ];
}

/**
 * @param {Stage} stage
 * @param {string} prefix
 * @param {AbortSignal} signal
 */
async function listing(stage, prefix, signal) {
  const result = await run(`LIST ${literal(`${stage.reference}/${prefix}`)}`, signal);
  const pathOf = (/** @type {import("./statements.js").Fields} */ file) =>
    (file.name ?? "").slice(stage.listedUnder.length).replace(/^\//, "");
  /** @type {import("./grid.js").Column<import("./statements.js").Fields>[]} */
  const columns = [
    ["File", (file) => button(pathOf(file), () => preview(stage, pathOf(file)), { class: "link name" }), "wide"],
    ["Size", (file) => bytes(file.size), "number"],
    ["Modified", (file) => localTime(Date.parse(file.last_modified ?? "") / 1000), "quiet"],
  ];
  const cut = result.rowCount > MAX_FILES ? `The first ${count(MAX_FILES)} of ` : "";
  return result.rowCount === 0
    ? [empty(prefix ? "No path starts with that." : "The stage is empty.")]
    : [
        table("Files", columns).update(await result.records(MAX_FILES)),
        el("p", { class: "row-count" }, cut, counted(result.rowCount, "file")),
      ];
}

/**
 * Shows Parquet and Avro as records, and all else as the lines that it has, whatever the stage's file format.
 * @param {Stage} stage
 * @param {string} path
 */
function preview(stage, path) {
  const file = `${stage.reference}/${path}`;
  const type = /\.(parquet|avro)$/i.exec(path)?.[1];
  // Use FILES, because a path in the location is a prefix, and a.csv would also match a.csv.bak.
  const statement = `SELECT $1 AS "${type ? "Record" : "Line"}"
    FROM ${literal(stage.reference)} (FILES => (${literal(path)}), FILE_FORMAT => (${type ? `TYPE = ${type}` : LINES}))
    LIMIT ${PREVIEW_RECORDS}`;
  const panel = drawer(path, [el("a", { href: route("why", { file }) }, "Is it loaded?")]);
  const content = region(panel.signal);
  panel.body.append(content.element);
  content.show(async (signal) => [await resultGrid("Start of the file", await run(statement, signal))]);
}
