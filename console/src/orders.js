// What an admin can tell a pipe to do.

import { counted } from "./format.js";
import { qualified } from "./sql.js";
import { run } from "./statements.js";
import { toast } from "./widgets.js";

/**
 * @param {string} pipe
 * @param {boolean} paused
 */
export async function setPaused(pipe, paused) {
  await run(`ALTER PIPE ${qualified(pipe)} ${paused ? "PAUSE" : "RESUME"}`);
  toast(`${pipe} is ${paused ? "paused. Its files go on queueing" : "resumed"}.`);
}

/**
 * Gives an order about the version of a file that one line of the history is about, or else about all the files that it
 * concerns, and says what came of it.
 * @param {string} pipe
 * @param {"REFRESH" | "RETRY" | "RELOAD" | "SKIP"} verb
 * @param {string} [loadId]
 */
export async function order(pipe, verb, loadId) {
  const choice = loadId === undefined ? "" : ` LOAD_ID = ${BigInt(loadId)}`;
  const result = await run(`ALTER PIPE ${qualified(pipe)} ${verb}${choice}`);
  const done = `${verb === "SKIP" ? "Skipped" : "Queued"} ${counted(result.rowCount, "file")}.`;
  toast(result.notices.join(" ") || done);
}
