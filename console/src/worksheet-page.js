// The Worksheet page: a SQL editor that runs statements in turn and shows their results.

import { el, fill } from "./dom.js";
import { counted } from "./format.js";
import { namespacePicker } from "./namespace-picker.js";
import { outcome } from "./outcome.js";
import { ApiError } from "./session.js";
import { chosenSpans, statementSpans } from "./sql.js";
import { follow, submission, UnknownOutcome } from "./statements.js";
import { button, empty } from "./widgets.js";

/** @typedef {import("./sql.js").Span} Span */
/** @typedef {import("./statements.js").Submission} Submission */

/**
 * @typedef {object} Step
 * @property {string} statement
 * @property {Submission} [sent] if it was sent before the page was loaded
 * @property {(apiError: ApiError) => void} [onApiError]
 */

/** As many earlier statements as LAST_QUERY_ID() can reach. */
const MAX_HANDLES = 20;

/**
 * @param {AbortSignal} signal aborts when the user logs out
 * @param {import("./metrics-poller.js").MetricsPoller} poller
 * @param {string} user
 * @returns {import("./main.js").Page}
 */
export function worksheetPage(signal, poller, user) {
  const draftKey = `penstock-worksheet-${user}`;
  const runningKey = `${draftKey}-running`;
  const editor = el("textarea", {
    "aria-label": "SQL",
    placeholder: "SHOW TABLES;",
    spellcheck: "false",
    autocapitalize: "off",
    wrap: "off",
    "data-first": true,
  });
  const picker = namespacePicker(signal, `${draftKey}-namespace`);
  const status = el("p", { class: "status", role: "status" });
  const output = el(
    "div",
    { class: "outcomes" },
    empty("Ctrl+Enter runs the selection, or the statement at the cursor."),
  );
  const runChosen = () => runSpans(chosenSpans(editor.value, editor.selectionStart, editor.selectionEnd));
  const runScript = () => runSpans(statementSpans(editor.value));
  const stopRunning = () => running?.abort();
  const cancel = button("Cancel", stopRunning, { disabled: true, title: "Escape" });
  /** @type {AbortController | null} */
  let running = null;
  /** @type {string[]} */
  let handles = [];

  /** @param {Span[]} spans */
  async function runSpans(spans) {
    const script = editor.value;
    if (running) {
      return;
    }
    if (spans.length === 0) {
      fill(status, "There is no statement to run here. Put the cursor in one.");
      return;
    }
    await runSteps(
      spans.map((span) => ({
        statement: script.slice(span.start, span.end),
        onApiError: (apiError) => editor.value === script && pointAt(editor, span, apiError),
      })),
    );
  }

  /**
   * @param {Step[]} steps
   * @param {number} [dropped] how many statements that were to follow these are lost to a reload
   */
  async function runSteps(steps, dropped = 0) {
    running = new AbortController();
    const stop = AbortSignal.any([signal, running.signal]);
    const views = steps.map((step) => ({ step, view: outcome(step.statement) }));
    fill(output, ...views.map(({ view }) => view.element));
    setRunning(true);
    let ending = "";
    let withErrors = 0;
    for (const [index, { step, view }] of views.entries()) {
      const place = steps.length > 1 ? ` at statement ${index + 1} of ${steps.length}` : "";
      ending ||= stop.aborted ? `Cancelled${place}` : "";
      if (ending) {
        view.notRun();
        continue;
      }
      fill(status, `Running${place.replace(" at", "")}`);
      const sent = step.sent ?? submission(step.statement, { ...picker.chosen(), previousStatementHandles: handles });
      view.start(sent.createdAt);
      try {
        const result = await execute(sent, steps.length - index - 1 + dropped, stop);
        withErrors += Number(await view.succeed(result, index === steps.length - 1));
      } catch (error) {
        ending = view.fail(error, stop.aborted) + place;
        if (error instanceof ApiError) {
          step.onApiError?.(error);
        }
      }
    }
    fill(
      status,
      `${ending || "Done"}.`,
      withErrors > 0 && ` ${counted(withErrors, "statement")} met files with errors.`,
      dropped > 0 && ` The page was reloaded, so the script stopped here: ${counted(dropped, "statement")} not run.`,
    );
    setRunning(false);
    running = null;
    picker.refresh();
    poller.changed();
  }

  /**
   * Keeps the statement in the tab's storage until its end is known, so that it is taken up again after a reload.
   * @param {Submission} sent
   * @param {number} following how many statements of the script come after it
   * @param {AbortSignal} stop
   */
  async function execute(sent, following, stop) {
    const remember = () => signal.aborted || keep(runningKey, JSON.stringify({ sent, following }));
    remember();
    try {
      const result = await follow(sent, stop, remember);
      sessionStorage.removeItem(runningKey);
      handles = [...handles, result.handle].slice(-MAX_HANDLES);
      if (result.database !== sent.body.database || result.schema !== sent.body.schema) {
        picker.choose(result);
      }
      return result;
    } catch (error) {
      // If the session has ended, keep the statement stored, so that the next login shows its outcome.
      if (!(error instanceof UnknownOutcome && signal.aborted)) {
        sessionStorage.removeItem(runningKey);
      }
      throw error;
    }
  }

  /** @param {boolean} on */
  function setRunning(on) {
    if (cancel.matches(":focus")) {
      editor.focus();
    }
    cancel.disabled = !on;
    document.body.classList.toggle("running", on);
  }

  /** @param {KeyboardEvent} event */
  function keydown(event) {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) {
      event.preventDefault();
      if (!event.repeat) {
        (event.shiftKey ? runScript : runChosen)();
      }
    } else if (event.key === "Escape") {
      stopRunning();
    }
  }

  editor.value = sessionStorage.getItem(draftKey) ?? "";
  editor.addEventListener("input", () => keep(draftKey, editor.value));
  /** @type {{sent: Submission, following: number} | null} */
  const unfinished = JSON.parse(sessionStorage.getItem(runningKey) ?? "null");
  if (unfinished) {
    // The rest of its script is not run, since a duplicated tab would run it a second time.
    runSteps(
      [{ statement: unfinished.sent.body.statement, sent: { ...unfinished.sent, repeated: true } }],
      unfinished.following,
    );
  }
  const actions = el(
    "div",
    { class: "actions" },
    cancel,
    button("Run all", runScript, { title: "Ctrl+Shift+Enter" }),
    button("Run", runChosen, { class: "primary", title: "Ctrl+Enter" }),
  );
  const bar = el("div", { class: "bar" }, el("h1", { class: "grow" }, "Worksheet"), ...picker.fields, actions);
  return {
    element: el("div", { class: "stack worksheet", keydown }, bar, editor, status, output),
    open: picker.refresh,
  };
}

/**
 * Moves the cursor to the position of a statement's error.
 * @param {HTMLTextAreaElement} editor
 * @param {Span} span
 * @param {ApiError} apiError
 */
function pointAt(editor, span, { line, column = 1 }) {
  if (line) {
    const above = editor.value
      .slice(span.start, span.end)
      .split("\n")
      .slice(0, line - 1);
    const at = span.start + above.join("").length + above.length + column - 1;
    editor.setSelectionRange(at, at);
    editor.focus();
  }
}

/**
 * Saves text in sessionStorage. If it is over the quota, removes the older text, so that a reload cannot restore that.
 * @param {string} key
 * @param {string} text
 */
function keep(key, text) {
  try {
    sessionStorage.setItem(key, text);
  } catch {
    sessionStorage.removeItem(key);
  }
}
