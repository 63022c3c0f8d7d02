// The login page, for a token or for a user name and password.

import { el, fill } from "./dom.js";
import { logIn } from "./session.js";
import { field, form, note, problem, textInput } from "./widgets.js";

/** A localStorage key, set after a login by user name, so that the page then focuses that field. */
const BY_NAME = "penstock-logs-in-by-name";
/** Recognizes a token that is pasted into the user field: too long for a name, and not an email address. */
const TOKEN_LIKE = /^[\w+/=-]{24,}$/;

/**
 * @param {(login: import("./session.js").Login) => void} onLogin
 * @param {string} [reason] why the login is asked for again
 */
export function loginPage(onLogin, reason) {
  const byName = localStorage.getItem(BY_NAME) !== null;
  const token = el("input", { type: "password", autocomplete: "off", required: true, "data-first": !byName });
  const user = textInput({ name: "user", autocomplete: "username", required: true, "data-first": byName, paste });
  const password = el("input", {
    name: "password",
    type: "password",
    autocomplete: "current-password",
    required: true,
  });
  const buttons = ["Log in with the token", "Log in"].map((label) => el("button", { class: "primary" }, label));
  const outcome = el("div", { class: "region" }, reason && note(reason));

  /** @param {ClipboardEvent} event */
  function paste(event) {
    const pasted = event.clipboardData?.getData("text").trim() ?? "";
    // Move a pasted token to its own field. A second paste stays here, in case it really is a name.
    if (TOKEN_LIKE.test(pasted) && pasted !== token.value) {
      event.preventDefault();
      token.value = pasted;
      token.focus();
    }
  }

  /**
   * @param {Parameters<typeof logIn>[0]} credentials
   * @param {HTMLInputElement} secret
   */
  async function attempt(credentials, secret) {
    setDisabled(true);
    try {
      const login = await logIn(credentials);
      if (secret === password) {
        localStorage.setItem(BY_NAME, "true");
      } else {
        localStorage.removeItem(BY_NAME);
      }
      onLogin(login);
    } catch (error) {
      fill(outcome, problem(error));
      secret.select();
    }
    setDisabled(false);
  }

  /** @param {boolean} disabled */
  function setDisabled(disabled) {
    for (const button of buttons) {
      button.disabled = disabled;
    }
  }

  return el(
    "main",
    { class: "login" },
    el(
      "div",
      { class: "card stack" },
      el("h1", { class: "brand" }, el("img", { src: "console/icon.svg", alt: "" }), "Penstock"),
      outcome,
      form(
        "stack",
        () => attempt({ TOKEN: token.value.trim() }, token),
        field("Token", token),
        el(
          "p",
          { class: "hint" },
          "On a first start, it is in ",
          el("code", {}, "admin.token"),
          ", in the data folder.",
        ),
        buttons[0],
      ),
      el("p", { class: "or" }, "or"),
      form(
        "stack",
        () => attempt({ LOGIN_NAME: user.value.trim(), PASSWORD: password.value }, password),
        field("User", user),
        field("Password", password),
        buttons[1],
      ),
    ),
  );
}
