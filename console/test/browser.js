// Headless Chromium, kept off the network.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";

const PATIENCE_MILLISECONDS = 30_000;

export function startBrowser() {
  const executablePath =
    process.env.CHROMIUM ??
    (process.env.PATH ?? "")
      .split(delimiter)
      .map((folder) => join(folder, "chromium"))
      .find(existsSync);
  assert.ok(executablePath, "Install chromium, or set CHROMIUM to the browser's path.");
  return chromium.launch({
    executablePath,
    // As root, Chromium starts only without its sandbox.
    chromiumSandbox: process.getuid?.() !== 0,
    args: [
      "--disable-gpu",
      "--disable-quic",
      "--no-first-run",
      "--disable-background-networking",
      "--disable-component-update",
      "--disable-sync",
      "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    ],
  });
}

/**
 * Opens a tab, and notes in `faults` each page error, violation of the policy, pop-up, and request to elsewhere.
 * @param {import("playwright-core").Browser} browser
 * @param {string} url
 * @param {string[]} faults
 */
export async function openTab(browser, url, faults) {
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
  page.setDefaultTimeout(PATIENCE_MILLISECONDS);
  page.on("pageerror", (error) => faults.push(`Page error: ${error.stack}`));
  page.on("dialog", (dialog) => faults.push(`Pop-up: ${dialog.message()}`) && dialog.dismiss());
  page.on("request", (request) => request.url().startsWith(url) || faults.push(`Request to ${request.url()}`));
  page.on("console", (message) => {
    // Chromium also logs each refusal by the API, such as that of a wrong statement, and each request that an outage fails.
    const ofRequest = message.location().url.includes("/api/v2/") || message.text().includes("net::ERR_");
    if (message.type() === "error" && !ofRequest) {
      faults.push(`Logged: ${message.text()}`);
    }
  });
  await page.addInitScript(() =>
    addEventListener("securitypolicyviolation", (event) => console.error(`Violated ${event.violatedDirective}`)),
  );
  await page.goto(url);
  return page;
}
