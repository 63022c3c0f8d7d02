// The steps of a user of the console.

/** @param {import("playwright-core").Page} page */
export function stepsOn(page) {
  const editor = page.getByLabel("SQL", { exact: true });
  return {
    editor,
    panel: page.getByRole("dialog"),
    go: (/** @type {string} */ name) => page.getByRole("navigation").getByRole("link", { name }).click(),
    button: (/** @type {string} */ name) => page.getByRole("button", { name, exact: true }),

    /**
     * Waits for a row of a table that holds all these texts.
     * @param {string} table
     * @param {...(string | RegExp)} texts
     */
    async row(table, ...texts) {
      const rows = page.getByRole("group", { name: table, exact: true }).locator("tbody tr");
      const found = texts.reduce((some, hasText) => some.filter({ hasText }), rows).first();
      await found.waitFor();
      return found;
    },

    /**
     * @param {string} user or empty, if the secret is a token
     * @param {string} secret
     */
    async logIn(user, secret) {
      await page.getByLabel("User").fill(user);
      await page.getByLabel(user ? "Password" : "Token").fill(secret);
      await page.keyboard.press("Enter");
    },

    /** @param {string} script */
    async runInWorksheet(script) {
      await editor.fill(script);
      await editor.press("Control+Shift+Enter");
    },
  };
}
