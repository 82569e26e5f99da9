/** The picture has at most this many pixels, which is 1080p, and on a slow device as few as these. */
const MAX_PIXELS = 1920 * 1080;
const MIN_PIXELS = 480 * 270;

/** Lowers the number of pixels while frames are slow, and raises it again when they are fast. */
export class Resolution {
  #pixels;
  #seconds = 0;
  #frames = 0;

  /** @param {boolean} isSlow Whether to start with the fewest pixels. */
  constructor(isSlow) {
    this.#pixels = isSlow ? MIN_PIXELS : MAX_PIXELS / 2;
  }

  /**
   * Counts a frame, and returns the pixel ratio for the next.
   * @param {number} seconds
   */
  ratioAfter(seconds) {
    this.#seconds += Math.min(seconds, 0.5);
    this.#frames++;
    if (this.#seconds > 1.5) {
      const rate = this.#frames / this.#seconds;
      const factor = rate < 24 ? 0.7 : rate > 50 ? 1.2 : 1;
      this.#pixels = Math.max(Math.min(this.#pixels * factor, MAX_PIXELS), MIN_PIXELS);
      this.#seconds = this.#frames = 0;
    }
    return Math.min(Math.sqrt(this.#pixels / (innerWidth * innerHeight)), devicePixelRatio);
  }
}
