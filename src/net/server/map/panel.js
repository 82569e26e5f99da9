// The lists beside the map. Names come from strangers, so they only ever become text nodes.

/** @typedef {{key: string, name: string, detail: string, isChosen?: boolean, choose: () => void}} Entry */

/** @param {string} id */
export const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {string} tag @param {string} words */
export function textIn(tag, words) {
  const made = document.createElement(tag);
  made.textContent = words;
  return made;
}

/** @param {number} count @param {string} one @param {string} many @param {boolean} [hasMore] */
export const counted = (count, one, many, hasMore) => `${count}${hasMore ? "+" : ""} ${count === 1 ? one : many}`;

/** @type {WeakMap<Element, string>} */
const keys = new WeakMap();

/** Fills a list. It keeps the rows that it has, and with them the focus and the scrolling. @param {string} id @param {Entry[]} entries */
export function fillList(id, entries) {
  const list = element(id);
  const wanted = new Set(entries.map(({ key }) => key));
  const rows = new Map([...list.children].map((row) => [keys.get(row), row]));
  for (const [key, row] of rows) if (!wanted.has(key ?? "")) row.remove();
  let next = list.firstElementChild;
  for (const { key, name, detail, isChosen, choose } of entries) {
    let row = rows.get(key);
    if (!row) {
      keys.set((row = document.createElement("li")), key);
      row.append(textIn("button", name), textIn("small", detail));
    }
    if (row === next) next = row.nextElementSibling;
    else list.insertBefore(row, next);
    const [button, small] = /** @type {HTMLElement[]} */ ([...row.children]);
    if (small.textContent !== detail) small.textContent = detail;
    if (isChosen !== undefined) button.setAttribute("aria-pressed", String(isChosen));
    button.onclick = choose;
  }
}
