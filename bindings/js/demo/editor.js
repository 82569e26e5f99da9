import { element } from "./page.js";

/** These match demo.css. */
const LINE_PIXELS = 20;
const PADDING_PIXELS = 8;
/** The planet is rebuilt after this long without a keystroke. */
const PAUSE_MILLISECONDS = 600;

/** The panel with the world file, which marks a mistake at its line. */
export class Editor {
  #text = element("text", HTMLTextAreaElement);
  #lines = element("lines");
  #problem = element("problem");
  #wrongLine = 0;

  /** @param {(text: string) => void} onEdit */
  constructor(onEdit) {
    /** @type {ReturnType<typeof setTimeout> | undefined} */
    let timer;
    this.#text.addEventListener("input", () => {
      this.#numberLines();
      clearTimeout(timer);
      timer = setTimeout(() => onEdit(this.#text.value), PAUSE_MILLISECONDS);
    });
    this.#text.addEventListener("scroll", () => (this.#lines.scrollTop = this.#text.scrollTop));
    this.#problem.addEventListener("click", () => this.#goToWrongLine());
    element("edit").addEventListener("click", () => this.show(Boolean(element("editor").hidden)));
  }

  /** @param {boolean} shown */
  show(shown) {
    element("editor").hidden = !shown;
    element("edit").setAttribute("aria-expanded", String(shown));
  }

  /** @param {string} text */
  setText(text) {
    if (this.#text.value !== text) this.#text.value = text;
    this.#numberLines();
  }

  /** @param {{ message: string, line?: number }} [error] Without one, the mark is cleared. */
  mark(error) {
    this.#wrongLine = error?.line ?? 0;
    Object.assign(this.#problem, { hidden: !error, textContent: error?.message });
    element("editor-note").textContent = error
      ? "The picture shows the last world that had no mistake."
      : "The planet follows as you type.";
    this.#text.style.setProperty(
      "--wrong-top",
      `${PADDING_PIXELS + (this.#wrongLine - 1) * LINE_PIXELS - (this.#wrongLine ? 0 : 40)}px`,
    );
    this.#numberLines();
  }

  #numberLines() {
    const count = this.#text.value.split("\n").length;
    while (this.#lines.childElementCount > count) this.#lines.lastElementChild?.remove();
    for (let line = this.#lines.childElementCount + 1; line <= count; line++)
      this.#lines.append(Object.assign(document.createElement("span"), { textContent: line }));
    this.#lines.querySelector(".wrong")?.classList.remove("wrong");
    this.#lines.children[this.#wrongLine - 1]?.classList.add("wrong");
  }

  #goToWrongLine() {
    if (!this.#wrongLine) return;
    const lines = this.#text.value.split("\n").slice(0, this.#wrongLine);
    const end = lines.join("\n").length;
    this.#text.focus();
    this.#text.setSelectionRange(end, end);
    this.#text.scrollTop = this.#wrongLine * LINE_PIXELS - this.#text.clientHeight / 2;
  }
}
