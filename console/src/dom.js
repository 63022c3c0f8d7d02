// DOM helpers. A string only ever becomes a text node or an attribute's value, never HTML.

/** @typedef {Node | string | null | undefined | false} Child */
/** @typedef {Record<string, string | number | boolean | null | undefined | ((event: never) => unknown)>} Attributes */

/**
 * Creates an element. An attribute whose value is a function becomes a listener for the event of that name.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} [attributes]
 * @param {...Child} children
 */
export function el(tag, attributes = {}, ...children) {
  return build(document.createElement(tag), attributes, children);
}

/**
 * @param {keyof SVGElementTagNameMap} tag
 * @param {Attributes} attributes
 * @param {...Child} children
 */
export function svg(tag, attributes, ...children) {
  return build(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/**
 * @param {Element} parent
 * @param {...Child} children
 */
export function fill(parent, ...children) {
  parent.replaceChildren(...children.filter((child) => child !== false && child !== null && child !== undefined));
}

/**
 * Like `fill`, but does nothing if the content is the same, so that focus and selection are kept.
 * @param {Element} parent
 * @param {...(Node | null | undefined | false | "")} children
 */
export function refill(parent, ...children) {
  const nodes = children.filter((child) => child instanceof Node);
  const same = nodes.every((node, index) => node.isEqualNode(parent.childNodes[index] ?? null));
  if (!same || nodes.length !== parent.childNodes.length) {
    fill(parent, ...nodes);
  }
}

/**
 * Updates a table's body to the given rows, matched by `data-key`. Unchanged cells are kept, so that a refresh does
 * not lose focus, a selection or a click in progress.
 * @param {HTMLTableSectionElement} body
 * @param {HTMLTableRowElement[]} rows
 */
export function patchRows(body, rows) {
  const wanted = new Set(rows.map((row) => row.dataset.key));
  const present = new Map([...body.rows].map((row) => [row.dataset.key, row]));
  for (const row of [...body.rows].filter((one) => !wanted.has(one.dataset.key))) {
    row.remove();
  }
  rows.forEach((row, index) => {
    const kept = present.get(row.dataset.key);
    if (kept) {
      [...row.cells].forEach((cell, column) => {
        patchCell(kept.cells[column], cell);
      });
    }
    if (body.rows[index] !== (kept ?? row)) {
      body.insertBefore(kept ?? row, body.rows[index] ?? null);
    }
  });
}

/**
 * @param {HTMLElement | undefined} old
 * @param {HTMLElement} cell
 */
function patchCell(old, cell) {
  if (old && !old.isEqualNode(cell)) {
    const controls = (/** @type {HTMLElement} */ parent) =>
      /** @type {HTMLElement[]} */ ([...parent.querySelectorAll("a, button")]);
    const focused = controls(old).findIndex((control) => control.matches(":focus"));
    old.replaceWith(cell);
    controls(cell)[focused]?.focus();
  }
}

/**
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
function build(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") {
      element.addEventListener(name, /** @type {EventListener} */ (value));
    } else if (value !== false && value !== null && value !== undefined) {
      element.setAttribute(name, value === true ? "" : String(value));
    }
  }
  fill(element, ...children);
  return element;
}
