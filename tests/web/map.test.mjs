// The live map, in the Chromium that is on the PATH.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { meters, shifted } from "../../examples/client.mjs";
import { launchBrowser, openPage } from "./browser.mjs";
import { PATIENCE_MILLISECONDS, Served, until } from "./served.mjs";

const OPTIONS = { timeout: 3 * PATIENCE_MILLISECONDS };
// The server draws each tile when it is asked for, so a small window keeps these short.
const VIEWPORT = { width: 640, height: 400 };
const MARKER = "path.leaflet-interactive";

let browser;

before(async () => (browser = await launchBrowser()));
after(() => browser?.close());

async function openMap(served) {
  const { page, faults } = await openPage(browser, VIEWPORT, served.url, [served.url]);
  served.atEnd(() => page.close());
  return { page, faults };
}

/** Waits until all tiles are pictures of one level, `least` or finer, and returns those. */
function loadedTiles(page, least = 0) {
  return until(`tiles of level ${least} or finer have loaded`, async () => {
    const tiles = await page.locator("img.leaflet-tile").evaluateAll((images) =>
      images.map((image) => {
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
async function markerAmong(page, [tile]) {
  const box = await page.locator(MARKER).boundingBox();
  return [
    tile.x + (box.x + box.width / 2 - tile.left) / tile.width,
    tile.y + (box.y + box.height / 2 - tile.top) / tile.width,
  ];
}

const pixelsBetween = ([x, y], [otherX, otherY]) => 256 * Math.hypot(x - otherX, y - otherY);
const listed = (page, name) => page.getByRole("button", { name, exact: true });

test("a click on a name zooms to the ground, where the marker follows the player", OPTIONS, async (t) => {
  const served = await Served.start(t, "earthlike");
  const ada = await served.join("ada");
  const { page, faults } = await openMap(served);
  await loadedTiles(page);
  assert.equal(await page.title(), "earthlike");

  await listed(page, "ada").click();
  const tiles = await loadedTiles(page, 15);
  const degrees = 180 / 2 ** tiles[0].level;
  const [lat, lon] = [42.56601, -60.49091]; // The preset's first viewpoint.
  const start = await markerAmong(page, tiles);
  assert(pixelsBetween(start, [(180 + lon) / degrees, (90 - lat) / degrees]) < 2);

  // Along the planet's axis is north and up, so clear of the ground.
  ada.move({ ...ada.pose, position: shifted(ada.pose.position, [0, 0, 30]) });
  await until("the marker has gone north", async () => 256 * (start[1] - (await markerAmong(page, tiles))[1]) > 5);
  ada.close();
  await page.locator(MARKER).waitFor({ state: "detached" });
  assert.equal(await listed(page, "ada").count(), 0);
  assert.deepEqual(faults, []);
});

test("a name is only ever text", OPTIONS, async (t) => {
  const name = "<img src=x onerror=alert(1)>";
  const served = await Served.start(t, "flat");
  await served.join(name);
  const { page, faults } = await openMap(served);
  assert.equal(await page.locator("#players li").textContent(), name);
  assert.equal(await page.locator(".leaflet-tooltip").textContent(), name);
  assert.equal(await page.locator("img:not(.leaflet-tile)").count(), 0);
  assert.deepEqual(faults, []);
});

test("with tokens, the map asks for one, and opens only for a good one", OPTIONS, async (t) => {
  const served = await Served.start(t, "flat", { withToken: true });
  await served.join("");
  const { page, faults } = await openMap(served);
  const offer = async (token) => {
    await page.getByLabel("Token").fill(token);
    await page.getByRole("button", { name: "Open the map" }).click();
  };
  await page.getByText("This world needs a token.").waitFor();
  await offer("wrong");
  await page.getByText("That token is unknown").waitFor();
  assert.equal(await page.locator("img.leaflet-tile, #players li").count(), 0);

  await offer(served.token);
  await listed(page, "ada").waitFor();
  await loadedTiles(page);
  assert(await page.getByLabel("Token").isHidden());
  assert.equal(await page.evaluate(() => document.cookie), "", "a script can read the cookie");
  await page.reload();
  await listed(page, "ada").waitFor();
  // The browser itself logs each refusal.
  assert.deepEqual(
    faults.filter((fault) => !fault.includes("status of 401")),
    [],
  );
});

test("on a plane, a marker is where its player is", OPTIONS, async (t) => {
  const size = 300_000;
  const served = await Served.start(t, "flat");
  const ada = await served.join("ada");
  const [east, north] = meters(ada.pose.position);
  const { page, faults } = await openMap(served);
  await listed(page, "ada").click();
  const tiles = await loadedTiles(page, 8);
  const across = 2 ** tiles[0].level;
  const expected = [(0.5 + east / size) * across, (0.5 - north / size) * across];
  assert(pixelsBetween(await markerAmong(page, tiles), expected) < 2);

  await page.locator(MARKER).hover();
  const [, shownEast, shownNorth] = /^(\S+) m east, (\S+) m north$/.exec(await page.locator("#pointer").textContent());
  assert(Math.hypot(shownEast - east, shownNorth - north) < (3 * size) / across / 256);
  assert.deepEqual(faults, []);
});
