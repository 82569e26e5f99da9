// Turns a mouse, keys and touches into one description of what the user asks for.

/** The keys for each axis of movement, by `KeyboardEvent.code`, which is their place on the keyboard. */
const KEYS = {
  right: [
    ["KeyD", "ArrowRight"],
    ["KeyA", "ArrowLeft"],
  ],
  forward: [
    ["KeyW", "ArrowUp"],
    ["KeyS", "ArrowDown"],
  ],
  up: [
    ["KeyE", "Space"],
    ["KeyQ", "KeyC"],
  ],
};
const USED_KEYS = Object.values(KEYS).flat(2);
/** A finger on the stick gives full speed this many pixels from where it came down. */
const STICK_PIXELS = 60;

/**
 * The input since the last frame. Drags are in heights of the element, to the right and down.
 * @typedef {object} Gestures
 * @property {{ x: number, y: number }} drag With the left button, or one finger.
 * @property {{ x: number, y: number }} turn With another button, or two fingers.
 * @property {number} zoom The logarithm of the factor by which to come closer.
 * @property {{ right: number, forward: number, up: number }} move Each is from -1 to 1.
 * @property {boolean} fast
 */

export class Input {
  /** Whether a finger that comes down on the left third of the element is a stick to move with. */
  hasStick = false;

  #element;
  #touchAction;
  #listening = new AbortController();
  /** @type {Set<string>} */
  #keys = new Set();
  /** @type {Map<number, { x: number, y: number }>} */
  #pointers = new Map();
  /** @type {{ id: number, x: number, y: number, right: number, forward: number } | undefined} */
  #stick;
  #drag = { x: 0, y: 0 };
  #turn = { x: 0, y: 0 };
  #zoom = 0;

  /** @param {HTMLElement} element */
  constructor(element) {
    this.#element = element;
    this.#touchAction = element.style.touchAction;
    element.style.touchAction = "none";
    const options = { signal: this.#listening.signal, passive: false };
    element.addEventListener("pointerdown", (event) => this.#press(event), options);
    element.addEventListener("pointermove", (event) => this.#slide(event), options);
    element.addEventListener("pointerup", (event) => this.#release(event), options);
    element.addEventListener("pointercancel", (event) => this.#release(event), options);
    element.addEventListener("contextmenu", (event) => event.preventDefault(), options);
    element.addEventListener("wheel", (event) => this.#scroll(event), options);
    addEventListener("keydown", (event) => this.#keyDown(event), options);
    addEventListener("keyup", (event) => this.#keys.delete(event.code), options);
    addEventListener("blur", () => this.#keys.clear(), options);
  }

  /**
   * Returns the input, and starts to gather the next frame's.
   * @returns {Gestures}
   */
  take() {
    const held = (/** @type {string[]} */ codes) => Number(codes.some((code) => this.#keys.has(code)));
    const axis = (/** @type {string[][]} */ [more, less]) => held(more) - held(less);
    const gestures = {
      drag: this.#drag,
      turn: this.#turn,
      zoom: this.#zoom,
      move: {
        right: this.#stick?.right ?? axis(KEYS.right),
        forward: this.#stick?.forward ?? axis(KEYS.forward),
        up: axis(KEYS.up),
      },
      fast: held(["ShiftLeft", "ShiftRight"]) > 0,
    };
    [this.#drag, this.#turn, this.#zoom] = [{ x: 0, y: 0 }, { x: 0, y: 0 }, 0];
    return gestures;
  }

  dispose() {
    this.#listening.abort();
    this.#element.style.touchAction = this.#touchAction;
  }

  /** @param {KeyboardEvent} event */
  #keyDown(event) {
    const target = event.composedPath()[0];
    const isTyping =
      target instanceof HTMLElement && (target.isContentEditable || target.matches("input, select, textarea"));
    const isPressing = event.code === "Space" && target instanceof HTMLElement && target.matches("button, summary");
    if (isTyping || isPressing || event.ctrlKey || event.metaKey || event.altKey) return;
    this.#keys.add(event.code);
    if (USED_KEYS.includes(event.code)) event.preventDefault();
  }

  /** @param {WheelEvent} event */
  #scroll(event) {
    event.preventDefault();
    // The delta is in pixels, lines or pages. A touchpad's pinch comes as small deltas with the control key.
    this.#zoom -= event.deltaY * [0.002, 0.06, 0.5][event.deltaMode] * (event.ctrlKey ? 5 : 1);
  }

  /** @param {PointerEvent} event */
  #press({ pointerId: id, pointerType, clientX: x, clientY: y }) {
    this.#element.setPointerCapture(id);
    const { left, width } = this.#element.getBoundingClientRect();
    if (this.hasStick && pointerType === "touch" && !this.#stick && x < left + width / 3)
      this.#stick = { id, x, y, right: 0, forward: 0 };
    else this.#pointers.set(id, { x, y });
  }

  /** @param {PointerEvent} event */
  #slide({ pointerId, clientX: x, clientY: y, buttons }) {
    const stick = this.#stick;
    if (stick?.id === pointerId) {
      const scale = Math.max(Math.hypot(x - stick.x, y - stick.y), STICK_PIXELS);
      Object.assign(stick, { right: (x - stick.x) / scale, forward: (stick.y - y) / scale });
    }
    const last = this.#pointers.get(pointerId);
    if (!last) return;
    const other = [...this.#pointers.values()].find((pointer) => pointer !== last);
    const sum = other || buttons > 1 ? this.#turn : this.#drag;
    const pixels = this.#element.clientHeight * this.#pointers.size;
    sum.x += (x - last.x) / pixels;
    sum.y += (y - last.y) / pixels;
    if (other)
      this.#zoom += Math.log(
        (Math.hypot(x - other.x, y - other.y) + 1) / (Math.hypot(last.x - other.x, last.y - other.y) + 1),
      );
    Object.assign(last, { x, y });
  }

  /** @param {PointerEvent} event */
  #release({ pointerId }) {
    this.#pointers.delete(pointerId);
    if (this.#stick?.id === pointerId) this.#stick = undefined;
  }
}
