// The page for one pipe: its status, its source, and its latest loads.

import { el, fill, refill } from "./dom.js";
import { counted } from "./format.js";
import { loadTable } from "./load-table.js";
import { pipeCharts } from "./pipe-charts.js";
import { fileCount, lastLoad, olderFiles, oldest, pipeActions, state } from "./pipe-parts.js";
import { hasRole } from "./session.js";
import { nameParts, qualified } from "./sql.js";
import { records } from "./statements.js";
import { empty, facts, note, region, route } from "./widgets.js";

/** @typedef {import("./statements.js").Fields} Fields */

const LATEST_LOADS = 10;

/** @type {import("./main.js").PageMaker} */
export function pipePage(signal, poller) {
  const heading = el("div", { class: "heading wrap" });
  const remarks = el("div", { class: "stack region" });
  const figures = el("div", { class: "card panel" });
  const source = el("div", { class: "card panel stack" });
  const summary = el("div", { class: "columns" }, figures, source);
  const charts = el("div", { class: "charts" });
  const latest = el("div", { class: "heading" });
  const noLoads = empty("No file has arrived yet.");
  const grid = loadTable(poller);
  const body = region(signal, "stack cards");
  let name = "";
  /** @type {Fields | undefined} */
  let pipe;

  function refresh() {
    return body.show(async (stop) => {
      pipe = (await records("SHOW PIPE STATUS", stop)).find((one) => one.pipe === name);
      draw();
      if (!pipe) {
        return [empty("There is no such pipe.")];
      }
      const [[described], loads] = await Promise.all([
        records(`DESC PIPE ${qualified(name)}`, stop),
        records(`SHOW LOADS IN PIPE ${qualified(name)} LIMIT ${LATEST_LOADS}`, stop),
      ]);
      refill(source, sourceFacts(pipe), el("code", {}, described?.definition));
      refill(latest, el("h2", {}, "Latest loads"), el("a", { href: route("loads", { pipe: name }) }, "All its loads"));
      return [remarks, summary, charts, latest, loads.length > 0 ? grid.update(loads) : noLoads];
    });
  }

  function draw() {
    const title = el("h1", { class: "name" }, name);
    refill(
      heading,
      title,
      pipe && state(pipe, poller),
      pipe && (hasRole("ADMIN") ? pipeActions(pipe, poller) : el("span")),
    );
    if (pipe) {
      const older = olderFiles(pipe);
      refill(remarks, pipe.reason && el("p", { class: "note bad" }, pipe.reason), older && note(older));
      refill(figures, counts(pipe, oldest(pipe, poller)));
      fill(charts, ...pipeCharts(poller, name));
    }
  }

  poller.addEventListener("poll", draw, { signal });
  poller.watch(refresh, signal);
  return {
    element: el("div", { class: "stack" }, heading, body.element),
    open(parameters) {
      name = parameters.get("name") ?? "";
      pipe = undefined;
      draw();
      refresh();
    },
  };
}

/**
 * @param {Fields} pipe
 * @param {string | false} age of the oldest file that waits
 */
function counts(pipe, age) {
  return facts([
    ["Failed", fileCount(pipe, "failed")],
    ["Held", fileCount(pipe, "held")],
    ["Waiting", el("span", {}, fileCount(pipe, "waiting"), age && `, the oldest for ${age}`)],
    ["Loaded", el("span", {}, fileCount(pipe, "files_loaded"), `, with ${counted(pipe.rows_loaded, "row")}`)],
    ["Last load", lastLoad(pipe)],
  ]);
}

/** @param {Fields} pipe */
function sourceFacts({ location, pattern, table }) {
  const [database, schema, name] = nameParts(table ?? "");
  return facts([
    ["Location", location],
    ["Pattern", location && (pattern ? el("code", {}, pattern) : "None: it takes every file")],
    ["Table", table && el("a", { href: route("data", { database, schema, table: name }) }, table)],
  ]);
}
