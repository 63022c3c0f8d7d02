// Runs the ALTER PIPE commands that an admin can give, and reports each in a toast.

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
 * Runs a command on the file version of one load, or without `loadId` on all the files that the command applies to.
 * @param {string} pipe
 * @param {"REFRESH" | "RETRY" | "RELOAD" | "SKIP"} verb
 * @param {string} [loadId]
 */
export async function runPipeCommand(pipe, verb, loadId) {
  const choice = loadId === undefined ? "" : ` LOAD_ID = ${BigInt(loadId)}`;
  const result = await run(`ALTER PIPE ${qualified(pipe)} ${verb}${choice}`);
  const done = `${verb === "SKIP" ? "Skipped" : "Queued"} ${counted(result.rowCount, "file")}.`;
  toast(result.notices.join(" ") || done);
}
