// What the tests of the live map share.

import { after, before } from "node:test";
import { launchBrowser, openPage } from "./browser.mjs";
import { PATIENCE_MILLISECONDS, until } from "./served.mjs";

export const OPTIONS = { timeout: 3 * PATIENCE_MILLISECONDS };
// The server draws each tile when it is asked for, so a small window keeps these short.
const VIEWPORT = { width: 900, height: 400 };
export const MARKER = "path.player";

let browser;

before(async () => (browser = await launchBrowser()));
after(() => browser?.close());

export async function openMap(served, url = served.url, options = {}) {
  const { page, faults } = await openPage(browser, VIEWPORT, url, [new URL(url).origin], options);
  served.atEnd(() => page.close());
  return { page, faults };
}

/** Waits until all tiles are pictures of one level, `least` or finer, and returns those. */
export function loadedTiles(page, least = 0) {
  return until(`tiles of level ${least} or finer have loaded`, async () => {
    const tiles = await page.locator(".leaflet-tile").evaluateAll((elements) =>
      elements.map(({ firstElementChild: image }) => {
        if (!image) return {};
        const [level, x, y] = /(\d+)\/(\d+)\/(\d+)\.png/.exec(image.src).slice(1).map(Number);
        const { left, top, width } = image.getBoundingClientRect();
        return { level, x, y, left, top, width, loaded: image.complete && image.naturalWidth === 256 };
      }),
    );
    const ready = tiles.every(({ level, loaded }) => loaded && level >= least && level === tiles[0].level);
    return tiles.length > 0 && ready && tiles;
  });
}

/** Where the only marker is, in tiles of the level that is shown, from the north-west corner of the body's map. */
export async function markerAmong(page, [tile]) {
  const box = await page.locator(MARKER).boundingBox();
  return [
    tile.x + (box.x + box.width / 2 - tile.left) / tile.width,
    tile.y + (box.y + box.height / 2 - tile.top) / tile.width,
  ];
}

export const pixelsBetween = ([x, y], [otherX, otherY]) => 256 * Math.hypot(x - otherX, y - otherY);
export const listed = (page, name) => page.getByRole("button", { name, exact: true });

export async function signIn(page, token) {
  await page.getByLabel("Token").fill(token);
  await page.getByRole("button", { name: "Open the map" }).click();
}
