// CesiumJS draws the tiles, through examples/globe.html. STILLPOINT_SCREENSHOTS names a folder to keep its pictures in.

import assert from "node:assert/strict";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { launchBrowser, openPage } from "./browser.mjs";
import { PATIENCE_MILLISECONDS, Served } from "./served.mjs";
import { Site } from "./site.mjs";

const OPTIONS = { timeout: 4 * PATIENCE_MILLISECONDS };
const VIEWPORT = process.env.STILLPOINT_SCREENSHOTS ? { width: 800, height: 500 } : { width: 320, height: 200 };
const SOUTH = `format = 1
[[body]]
shape = "wgs84"
sea_level = 0
layer = [{ kind = "ridged", wavelength = 9000, amplitude = 1200 }, { kind = "erosion", wavelength = 1500 }]
`;
/** High enough above its datum to tell from a smooth globe. */
const MOON = `format = 1
[[body]]
radius = 1737400
layer = [{ kind = "craters", wavelength = 900000, amplitude = 9000, octaves = 6, density = 2, offset = 9000 }]
`;

let browser;
before(async () => (browser = await launchBrowser()));
after(() => browser?.close());

/** Runs in the page: whether all has loaded, in each of a few frames. */
function hasLoaded() {
  const { widget, tileset, Cesium } = window;
  widget?.scene.requestRender();
  const frame = widget?.scene.frameState.frameNumber;
  const busy = Cesium.RequestScheduler.statistics.numberOfActiveRequests > 0;
  if (!frame || busy || !(tileset ?? widget.scene.globe).tilesLoaded) window.loadedSince = frame;
  return frame > window.loadedSince + 3;
}

/** Runs in the page: how much of the picture has ground and how varied that is, and where the depth buffer has it. */
function measure() {
  const { widget, Cesium } = window;
  const { scene, canvas } = widget;
  if (scene.globe) scene.globe.depthTestAgainstTerrain = true;
  scene.requestRender();
  scene.render();
  const copy = Object.assign(document.createElement("canvas"), { width: canvas.width, height: canvas.height });
  copy.getContext("2d").drawImage(canvas, 0, 0);
  const { data } = copy.getContext("2d").getImageData(0, 0, copy.width, copy.height);
  const greens = data.filter((value, k) => k % 4 === 1 && value > 0);
  const places = [0.4, 0.5, 0.6].map((share) => {
    const point = scene.pickPosition(new Cesium.Cartesian2(canvas.width * share, canvas.height * share));
    const { latitude, longitude, height } = Cesium.Cartographic.fromCartesian(point);
    return [Cesium.Math.toDegrees(latitude), Cesium.Math.toDegrees(longitude), height];
  });
  return { cover: (4 * greens.length) / data.length, shades: new Set(greens).size, places };
}

/** The picture has ground in it, with relief, and within `tolerance` meters of where `height` has it. */
async function checkDrawn(site, name, world, options, tolerance, origins = []) {
  const url = `${site.url}/examples/globe.html#${options}`;
  const { page, faults } = await openPage(browser, VIEWPORT, url, [site.url, ...origins]);
  await page
    .waitForFunction(hasLoaded, null, { timeout: 3 * PATIENCE_MILLISECONDS })
    .catch((error) => assert.fail(`${error} ${faults}`));
  if (process.env.STILLPOINT_SCREENSHOTS)
    await page.screenshot({ path: join(process.env.STILLPOINT_SCREENSHOTS, `${name}.png`) });
  const { cover, shades, places } = await page.evaluate(measure);
  await page.close();
  assert.deepEqual(faults, []);
  assert(cover > 0.3 && shades > 40, `${name}: ground in ${cover} of the picture, in ${shades} shades`);
  const heights = await site.heights(
    world,
    places.map((place) => place.slice(0, 2)),
  );
  places.forEach(([, , drawn], k) =>
    assert(Math.abs(drawn - heights[k]) < tolerance, `${name}: ${drawn} for ${heights[k]}`),
  );
  assert(
    heights.some((height) => Math.abs(height) > 2 * tolerance),
    "a smooth globe would pass",
  );
}

test("a small southern region shows, in both formats", OPTIONS, async (context) => {
  const site = await Site.start(context);
  await writeFile(join(site.folder, "south.toml"), SOUTH);
  const region = "south.toml --center -43.6,170.1 --extent 12000";
  await site.stillpoint(`export terrain ${region} --max-level 12 -o out/terrain`);
  await site.stillpoint(`export 3dtiles ${region} --max-level 11 -o out/tiles`);
  const at = "at=-43.66,170.1,5000,0,-35";
  await checkDrawn(site, "south-terrain", "south.toml", `terrain=/out/terrain&${at}`, 100);
  await checkDrawn(site, "south-3dtiles", "south.toml", `tileset=/out/tiles/tileset.json&${at}`, 100);
});

test("a body of the Moon's size shows, in both formats", OPTIONS, async (context) => {
  const site = await Site.start(context);
  await writeFile(join(site.folder, "moon.toml"), MOON);
  await site.stillpoint("export terrain moon.toml --max-level 3 -o out/terrain");
  await site.stillpoint("export 3dtiles moon.toml --max-level 2 -o out/tiles");
  const at = "at=-20,175,3000000";
  await checkDrawn(site, "moon-terrain", "moon.toml", `terrain=/out/terrain&${at}`, 2500);
  await checkDrawn(site, "moon-3dtiles", "moon.toml", `tileset=/out/tiles/tileset.json&${at}`, 2500);
});

test("a server's planet shows with no export, given a token", OPTIONS, async (context) => {
  const site = await Site.start(context);
  const served = await Served.start(context, "earthlike", { withToken: true, allowOrigin: site.url });
  assert.equal((await fetch(`${served.url}/terrain/layer.json`)).status, 401);
  const options = `server=${served.url}&token=${served.token}&at=42.35,-60.7,16000,0,-45`;
  await checkDrawn(site, "served", "earthlike", options, 400, [served.url]);
});
