// The "Why not loaded?" page, and the display of EXPLAIN FILE's results.

import { el } from "./dom.js";
import { localTime } from "./format.js";
import { literal } from "./sql.js";
import { run } from "./statements.js";
import { badge, field, form, note, region, route, textInput } from "./widgets.js";

/** @type {import("./main.js").PageMaker} */
export function whyPage(signal) {
  const file = textInput({ required: true, placeholder: "friday.csv", "data-first": true });
  const answer = region(signal);
  const ask = (/** @type {string | null} */ name) =>
    answer.show(async (latest) => (name ? [await explain(name, latest)] : []));
  const submit = () => {
    history.replaceState(null, "", route("why", { file: file.value }));
    ask(file.value);
  };
  return {
    element: el(
      "div",
      { class: "stack narrow" },
      el("h1", {}, "Why is this file not loaded?"),
      form("bar", submit, field("File", file, "grow"), el("button", { class: "primary" }, "Explain")),
      el(
        "p",
        { class: "hint" },
        "Give its name, its path, its URL, or its place in a stage: ",
        el("code", {}, "@database.schema.stage/trips/a.csv"),
      ),
      answer.element,
    ),
    open(parameters) {
      file.value = parameters.get("file") ?? "";
      // Use the parameter rather than the input's value, which drops line breaks.
      ask(parameters.get("file"));
    },
  };
}

/**
 * Runs EXPLAIN FILE, and returns a card for each pipe that has something to say about the file.
 * @param {string} file
 * @param {AbortSignal} signal
 * @param {string | null} [onlyTable]
 */
export async function explain(file, signal, onlyTable) {
  const result = await run(`EXPLAIN FILE ${literal(file)}`, signal);
  const findings = (await result.records()).filter(
    ({ table, status }) => !onlyTable || (table === onlyTable && status !== "OUTSIDE_LOCATION"),
  );
  return el("div", { class: "stack" }, ...result.notices.map(note), ...findings.map((one) => finding(one, !onlyTable)));
}

/**
 * @param {import("./statements.js").Fields} fields
 * @param {boolean} namesFile
 */
function finding({ pipe, table, status, at, explanation, file }, namesFile) {
  return el(
    "article",
    { class: "card finding" },
    el(
      "div",
      { class: "heading" },
      badge(status),
      pipe ? el("a", { class: "name", href: route("pipe", { name: pipe }) }, pipe) : table && el("strong", {}, "COPY"),
      table && el("span", { class: "hint" }, `into ${table}`),
      el("span", { class: "hint" }, localTime(at)),
    ),
    namesFile && el("p", {}, el("code", {}, file)),
    el("p", {}, explanation),
  );
}
