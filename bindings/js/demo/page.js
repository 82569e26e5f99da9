// The parts of the page that several modules use.

/**
 * @template {HTMLElement} [T=HTMLElement]
 * @param {string} id
 * @param {new () => T} [kind]
 */
export function element(id, kind) {
  const found = document.getElementById(id);
  if (!(found instanceof (kind ?? HTMLElement))) throw new Error(`the page has no element "${id}"`);
  return /** @type {T} */ (found);
}

/**
 * Shows a message in the middle of the page, or hides it if it is empty.
 * @param {string} text
 */
export function say(text, failed = false) {
  Object.assign(element("message"), { textContent: text, hidden: text === "", className: failed ? "failed" : "" });
}

/**
 * Resolves once the browser has had a chance to paint, so that a message shows before a long computation.
 */
export function painted() {
  return new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
}
