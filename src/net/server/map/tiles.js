// The pictures of the ground.

const FIRST_RETRY_MILLISECONDS = 1000;
const LAST_RETRY_MILLISECONDS = 15000;

/** @typedef {{coords: L.Coords, done?: L.DoneCallback, isStale: boolean}} Tile */

/** A layer whose tiles keep their picture until a newer one has come, and ask again after a failure. */
export class Tiles extends L.GridLayer {
  /** @param {(coords: L.Coords) => string} urlOf @param {L.GridLayerOptions} options */
  constructor(urlOf, options) {
    super(options);
    this.urlOf = urlOf;
    /** @type {Map<HTMLElement, Tile>} */
    this.shown = new Map();
    /** @type {Map<HTMLElement, HTMLImageElement>} */
    this.loading = new Map();
    this.on("tileunload", ({ tile }) => {
      this.shown.delete(tile);
      // This cancels the request.
      this.loading.get(tile)?.removeAttribute("src");
      this.loading.delete(tile);
    });
  }

  /** @param {L.Coords} coords @param {L.DoneCallback} done */
  createTile(coords, done) {
    const element = document.createElement("div");
    this.shown.set(element, { coords, done, isStale: false });
    this.load(element, FIRST_RETRY_MILLISECONDS);
    return element;
  }

  /** Loads those tiles again for which `hasChanged` holds. @param {(coords: L.Coords) => boolean} hasChanged */
  refresh(hasChanged) {
    for (const [element, tile] of this.shown) {
      if (!hasChanged(tile.coords)) continue;
      tile.isStale = true;
      if (!this.loading.has(element)) this.load(element, FIRST_RETRY_MILLISECONDS);
    }
  }

  /** @param {HTMLElement} element @param {number} pause */
  load(element, pause) {
    const tile = this.shown.get(element);
    if (!tile) return;
    const image = new Image();
    this.loading.set(element, image);
    tile.isStale = false;
    image.alt = "";
    image.onerror = () => setTimeout(() => this.load(element, Math.min(2 * pause, LAST_RETRY_MILLISECONDS)), pause);
    image.onload = () => {
      this.loading.delete(element);
      element.replaceChildren(image);
      tile.done?.(undefined, element);
      tile.done = undefined;
      if (tile.isStale) this.load(element, FIRST_RETRY_MILLISECONDS);
    };
    image.src = this.urlOf(tile.coords);
  }
}
