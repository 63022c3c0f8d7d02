// Scrapes /metrics while someone is logged in. That feeds the charts, and tells pages when to ask the catalog again.

import { parseScrape, ratesBetween } from "./rates.js";

const EVERY_MILLISECONDS = 2000;
/** With the pause between scrapes, this makes a hang show within 5 seconds. */
const SILENCE_MILLISECONDS = 2500;
const GIVE_UP_MILLISECONDS = 30_000;
export const WINDOW_MILLISECONDS = 5 * 60_000;
/** A manual COPY, or another node's load, may move no metric of this one. */
const LONGEST_STALE_MILLISECONDS = 15_000;
/** A slow search is repeated the more rarely, so that an open tab keeps no core busy. */
const REST_PER_WORK = 9;
const LONGEST_REST_MILLISECONDS = 60_000;
const TELLING = ["files_total", "pending_files", "failed_files", "held_files", "pipe_stalled", "pipe_paused"];

/** Tells of each `beat`, and of `changed` when this tab may have changed something. */
export class Pulse extends EventTarget {
  /**
   * Oldest first. The rates are null where they are not known.
   * @type {{at: number, rates: Map<string, import("./rates.js").Rate> | null}[]}
   */
  samples = [];
  /** @type {import("./rates.js").Scrape | null} */
  latest = null;
  /** Whether there are no metrics, as when a proxy keeps them back. */
  failing = false;
  /** Whether the daemon does not answer at all. */
  silent = false;

  /** @param {AbortSignal} signal */
  async keepBeating(signal) {
    while (!signal.aborted) {
      const silence = setTimeout(() => this.#record(null, true), SILENCE_MILLISECONDS);
      const reply = await fetch("metrics", {
        signal: AbortSignal.any([signal, AbortSignal.timeout(GIVE_UP_MILLISECONDS)]),
      })
        .then(async (response) => ({ status: response.status, text: await response.text() }))
        .catch(() => null);
      clearTimeout(silence);
      this.#record(reply?.status === 200 ? parseScrape(reply.text, Date.now()) : null, !reply || reply.status >= 500);
      await new Promise((resolve) => setTimeout(resolve, EVERY_MILLISECONDS));
    }
  }

  /** Why what the pages show may be out of date, if it may. */
  get outage() {
    if (this.silent) {
      return "Penstock does not answer. It may be hung, stopped or restarting.";
    }
    return this.latest?.node.get("catalog_up") === 0 ? "Penstock cannot read its catalog." : null;
  }

  /** Makes the pages ask again at once. */
  changed() {
    this.dispatchEvent(new Event("changed"));
  }

  /**
   * @param {import("./rates.js").Scrape | null} scrape
   * @param {boolean} silent
   */
  #record(scrape, silent) {
    const at = Date.now();
    this.samples = this.samples.filter((sample) => sample.at > at - WINDOW_MILLISECONDS);
    const recovered = this.silent && !silent;
    this.samples.push({ at, rates: this.latest && scrape && ratesBetween(this.latest, scrape) });
    this.latest = scrape;
    this.failing = scrape === null;
    this.silent = silent;
    this.dispatchEvent(new Event("beat"));
    if (recovered) {
      this.changed();
    }
  }

  /**
   * Calls `refresh` whenever something may have changed, one call at a time, and not while the tab is hidden.
   * @param {() => Promise<unknown>} refresh
   * @param {AbortSignal} signal
   */
  watch(refresh, signal) {
    let seen = this.#figures();
    let due = Date.now() + LONGEST_STALE_MILLISECONDS;
    let restsUntil = 0;
    let running = false;
    let owed = false;
    const check = async () => {
      const now = Date.now();
      const stale = this.failing || seen !== this.#figures() || now > due;
      if (!running && !document.hidden && !signal.aborted && (owed || (stale && now > restsUntil))) {
        seen = this.#figures();
        owed = false;
        running = true;
        await refresh();
        running = false;
        restsUntil = Date.now() + Math.min((Date.now() - now) * REST_PER_WORK, LONGEST_REST_MILLISECONDS);
        due = Date.now() + LONGEST_STALE_MILLISECONDS;
        if (owed) {
          check();
        }
      }
    };
    const checkNow = () => {
      owed = true;
      check();
    };
    this.addEventListener("beat", check, { signal });
    this.addEventListener("changed", checkNow, { signal });
    // Something may have been done in another tab or window.
    addEventListener("focus", checkNow, { signal });
  }

  #figures() {
    return [...(this.latest?.pipes ?? [])].map(([pipe, totals]) => [pipe, TELLING.map((n) => totals.get(n))]).join();
  }
}
