// The worksheet's database and schema menus.

import { el } from "./dom.js";
import { records } from "./statements.js";
import { field, setOptions } from "./widgets.js";

/**
 * @param {AbortSignal} signal
 * @param {string} key the sessionStorage key that keeps the choice across a reload
 */
export function namespacePicker(signal, key) {
  const databases = el("select");
  const schemas = el("select");
  /** @type {import("./statements.js").Fields[]} */
  let known = [];

  /** @returns {{database: string, schema: string}} */
  const chosen = () => JSON.parse(sessionStorage.getItem(key) ?? '{"database": "MAIN", "schema": "PUBLIC"}');
  const schemasOf = (/** @type {string} */ database) =>
    known.filter((schema) => schema.database_name === database).map(({ name }) => name ?? "");

  function firstSchema() {
    const names = schemasOf(databases.value);
    return names.includes("PUBLIC") ? "PUBLIC" : (names[0] ?? "PUBLIC");
  }

  /** @param {{database: string, schema: string}} namespace */
  function choose({ database, schema }) {
    sessionStorage.setItem(key, JSON.stringify({ database, schema }));
    setOptions(
      databases,
      known.map((one) => one.database_name),
      database,
    );
    setOptions(schemas, schemasOf(database), schema);
  }

  /** Reloads the menus. On failure they stay as they are, and the next statement reports the error. */
  async function refresh() {
    known = await records("SHOW SCHEMAS IN ACCOUNT", signal).catch(() => known);
    if (!signal.aborted) {
      choose(chosen());
    }
  }

  databases.addEventListener("change", () => choose({ database: databases.value, schema: firstSchema() }));
  schemas.addEventListener("change", () => choose({ database: databases.value, schema: schemas.value }));
  choose(chosen());
  return {
    fields: [field("Database", databases, "inline"), field("Schema", schemas, "inline")],
    chosen,
    choose,
    refresh,
  };
}
