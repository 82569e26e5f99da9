/** Measures the time between frames, for a caller that does not give it. */
export class FrameTimer {
  /** @type {number | undefined} */
  #last;

  /** Returns the seconds since the previous call, or 0 at the first. */
  lap() {
    const now = performance.now();
    const seconds = (now - (this.#last ?? now)) / 1000;
    this.#last = now;
    return seconds;
  }
}
