// The Data page: a tree of databases, schemas, tables and stages, with a view of the selected one.

import { el, refill } from "./dom.js";
import { bytes, compact, counted } from "./format.js";
import { resultGrid, table } from "./grid.js";
import { identifier } from "./sql.js";
import { stageView } from "./stage-view.js";
import { records, run } from "./statements.js";
import { empty, region, route, textInput } from "./widgets.js";

/** @typedef {import("./statements.js").Fields} Fields */
/** @typedef {{schemas: Fields[], tables: Fields[], stages: Fields[]}} Objects */

const PREVIEW_ROWS = 100;

/** @type {import("./main.js").PageMaker} */
export function dataPage(signal, poller) {
  const filter = textInput({
    type: "search",
    placeholder: "Filter by name",
    "aria-label": "Filter by name",
    "data-first": true,
  });
  const tree = region(signal, "tree");
  const view = region(signal, "stack");
  const nodes = el("div");
  /** @type {Objects} */
  let objects = { schemas: [], tables: [], stages: [] };
  let parameters = new URLSearchParams();
  /** The inputs of the current view. It is rebuilt only when they change, since it may hold an upload or a search. */
  let viewed = "";

  function drawTree() {
    const closed = [...nodes.querySelectorAll("details")].filter(({ open }) => !open).map(({ dataset }) => dataset.key);
    refill(nodes, ...branches(objects, filter.value.toLowerCase(), closed));
  }

  function refresh() {
    return tree.show(async (latest) => {
      const [schemas = [], tables = [], stages = []] = await Promise.all(
        ["SCHEMAS", "TABLES", "STAGES"].map((kinds) => records(`SHOW ${kinds} IN ACCOUNT`, latest)),
      );
      objects = { schemas, tables, stages };
      drawTree();
      const basis = JSON.stringify([String(parameters), chosen(parameters, objects)]);
      if (basis !== viewed) {
        viewed = basis;
        view.show((stop) => viewOf(parameters, objects, stop, poller));
      }
      return [nodes];
    });
  }

  filter.addEventListener("input", drawTree);
  poller.watch(refresh, signal);
  return {
    element: el("div", { class: "browser" }, el("aside", { class: "card stack" }, filter, tree.element), view.element),
    open(stated) {
      parameters = stated;
      refresh();
    },
  };
}

/**
 * @param {URLSearchParams} parameters
 * @param {Objects} objects
 */
function chosen(parameters, { tables, stages }) {
  /** @type {(all: Fields[], kind: string) => Fields | undefined} */
  const find = (all, kind) =>
    all.find(
      (one) =>
        one.database_name === parameters.get("database") &&
        one.schema_name === parameters.get("schema") &&
        one.name === parameters.get(kind),
    );
  return { table: find(tables, "table"), stage: find(stages, "stage") };
}

/**
 * @param {string} kind
 * @param {string} href
 * @param {string | null | undefined} name
 * @param {string} detail
 */
function leaf(kind, href, name, detail) {
  const current = new URL(href, location.href).hash === location.hash && "true";
  return el("a", { class: kind, href, "aria-current": current }, el("span", {}, name), el("small", {}, detail));
}

/**
 * @param {Objects} objects
 * @param {string} filter
 * @param {(string | undefined)[]} closed the keys of the branches that the user has folded
 */
function branches({ schemas, tables, stages }, filter, closed) {
  /** @type {(all: Fields[], kind: string, schema: Fields) => HTMLElement[]} */
  const leaves = (all, kind, { database_name: database, name: schema }) =>
    all
      .filter((one) => one.database_name === database && one.schema_name === schema)
      .filter(({ name }) => name?.toLowerCase().includes(filter))
      .map(({ name, rows }) =>
        leaf(
          kind,
          route("data", { database, schema, [kind]: name }),
          name,
          kind === "table" ? compact(Number(rows)) : kind,
        ),
      );
  /** @type {(path: (string | null | undefined)[], children: HTMLElement[]) => HTMLElement[]} */
  const branch = (path, children) => {
    const key = JSON.stringify(path);
    const attributes = { "data-key": key, open: filter !== "" || !closed.includes(key) };
    return filter && children.length === 0
      ? []
      : [el("details", attributes, el("summary", {}, path.at(-1)), ...children)];
  };
  const databases = [...new Set(schemas.map((schema) => schema.database_name))].flatMap((database) =>
    branch(
      [database],
      schemas
        .filter((schema) => schema.database_name === database)
        .flatMap((schema) =>
          branch([database, schema.name], [...leaves(tables, "table", schema), ...leaves(stages, "stage", schema)]),
        ),
    ),
  );
  return [...databases, leaf("stage", route("data", { own: "true" }), "My files", "@~")];
}

/**
 * @param {URLSearchParams} parameters
 * @param {Objects} objects
 * @param {AbortSignal} signal
 * @param {import("./metrics-poller.js").MetricsPoller} poller
 */
async function viewOf(parameters, objects, signal, poller) {
  const [database, schema] = [parameters.get("database") ?? "", parameters.get("schema") ?? ""];
  const { table: chosenTable, stage } = chosen(parameters, objects);
  const name = (chosenTable ?? stage)?.name ?? "";
  const title = el("h1", { class: "name" }, el("span", { class: "quiet" }, `${database}.${schema}.`), name);
  if (chosenTable) {
    return [title, ...(await tableView(chosenTable, identifier(database, schema, name), signal))];
  }
  if (stage) {
    const internal = stage.type === "INTERNAL";
    const listedUnder = internal ? `${name.toLowerCase()}/` : (stage.url ?? "");
    return [
      title,
      about(internal ? "Internal stage" : stage.url, stage.comment),
      ...stageView({ reference: `@${identifier(database, schema, name)}`, listedUnder, internal }, signal, poller),
    ];
  }
  if (parameters.has("own")) {
    return [
      el("h1", {}, "My files"),
      about("Your own stage, which statements call @~"),
      ...stageView({ reference: "@~", listedUnder: "", internal: true }, signal, poller),
    ];
  }
  return [el("h1", {}, "Data"), empty(database ? "There is no such table or stage." : "Choose a table or a stage.")];
}

/**
 * @param {Fields} listed a row of SHOW TABLES
 * @param {string} quotedName
 * @param {AbortSignal} signal
 */
async function tableView(listed, quotedName, signal) {
  const preview = region(signal);
  preview.show(async (latest) => [
    await resultGrid("Preview", await run(`SELECT * FROM ${quotedName} LIMIT ${PREVIEW_ROWS}`, latest)),
  ]);
  /** @type {import("./grid.js").Column<Fields>[]} */
  const columns = [
    ["Name", (column) => column.name, "value"],
    ["Type", (column) => column.type, "value"],
    ["Nullable", (column) => (column["null?"] === "Y" ? "Yes" : "No")],
    ["Default", (column) => column.default, "value"],
    ["Comment", (column) => column.comment, "wide"],
  ];
  return [
    about(counted(listed.rows, "row"), bytes(listed.bytes), listed.comment),
    el("h2", {}, "Preview"),
    preview.element,
    el("h2", {}, "Columns"),
    table("Columns", columns).update(await records(`DESC TABLE ${quotedName}`, signal)),
  ];
}

/** @param {...(string | null | undefined)} facts */
function about(...facts) {
  return el("p", { class: "hint" }, facts.filter(Boolean).join(" · "));
}
