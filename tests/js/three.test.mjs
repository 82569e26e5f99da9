// The installed package in a Vite project, in Chromium.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { pages } from "../docs/markdown.mjs";
import { GOLDEN, goldenPlaces, hashOfHeights } from "../ports/golden.mjs";
import { launchBrowser, openPage } from "../web/browser.mjs";
import { importInProject, project, serveFolder } from "./project.mjs";

const vite = await importInProject("vite");
const VIEWPORT = { width: 240, height: 160 };
const tenLines = pages
  .find(({ name }) => name === "README.md")
  .blocks.find(({ text }) => text.includes("stillpoint/three")).text;

let browser;
let site;

before(async () => {
  writeFileSync(
    join(project, "index.html"),
    '<!doctype html><link rel="icon" href="data:,"><script type="module" src="/main.js"></script>',
  );
  const exposed = `import * as stillpoint from "stillpoint";
window.probe = { THREE, stillpoint, Planet, renderer, camera, planet, scene, controls };`;
  writeFileSync(join(project, "main.js"), tenLines + exposed);
  await vite.build({ root: project, base: "./", logLevel: "error" });
  site = await serveFolder(join(project, "dist"));
  browser = await launchBrowser();
});
after(() => {
  site?.stop();
  return browser?.close();
});

/** Opens the README's program, and stops its loop once the planet has loaded. */
async function openProgram(context, url = site.url) {
  const { page, faults } = await openPage(browser, VIEWPORT, url, [new URL(url).origin]);
  page.on("console", (message) => /GL_INVALID|WebGL: /.test(message.text()) && faults.push(message.text()));
  context.after(async () => {
    await page.close();
    assert.deepEqual(faults, []);
  });
  await page.waitForFunction(() => window.probe?.planet.settled);
  await page.evaluate(() => {
    probe.renderer.setAnimationLoop(null);
    /** Draws a frame, and returns its pixels. */
    probe.shoot = () => {
      probe.renderer.render(probe.scene, probe.camera);
      const gl = probe.renderer.getContext();
      const pixels = new Uint8Array(4 * innerWidth * innerHeight);
      gl.readPixels(0, 0, innerWidth, innerHeight, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
      return Array.from({ length: pixels.length / 4 }, (_, k) => [...pixels.subarray(4 * k, 4 * k + 3)]);
    };
  });
  return page;
}

async function assertShowsTerra(page) {
  const pixels = await page.evaluate(() => probe.shoot());
  const share = (isSuch) => pixels.filter(isSuch).length / pixels.length;
  assert(share(([red, , blue]) => blue > 1.5 * red && blue > 60) > 0.08, "there is no sea");
  assert(share(([red, green, blue]) => green > blue + 10 && red > 20) > 0.02, "there is no land");
  assert(share((color) => Math.max(...color) < 10) > 0.4, "there is no space");
}

test("the README's ten lines show terra from a static host, where every preset has its golden hashes", async (t) => {
  assert(tenLines.split("\n").filter(Boolean).length <= 10);
  const page = await openProgram(t);
  await assertShowsTerra(page);
  assert.equal(await page.evaluate(() => crossOriginIsolated), false);
  assert(page.workers().length > 0);
  for (const [preset, golden] of Object.entries(GOLDEN)) {
    const body = await page.evaluate(
      async (name) => (probe.ground = await probe.stillpoint.openGround(name)).body,
      preset,
    );
    // Numbers cross to the page as text, which keeps every bit.
    const heights = await page.evaluate(
      (text) => `${probe.ground.heights(text.split(",").map(Number))}`,
      `${goldenPlaces(body)}`,
    );
    assert.equal(hashOfHeights(heights.split(",").map(Number)), golden.heights);
    assert.equal(await page.evaluate(() => probe.ground.hash.toString(16)), golden.ground);
  }
});

test("they run on Vite's development server too", async (t) => {
  const server = await vite.createServer({ root: project, logLevel: "error", server: { host: "127.0.0.1", port: 0 } });
  await server.listen();
  const page = await openProgram(t, server.resolvedUrls.local[0]).finally(() => t.after(() => server.close()));
  await assertShowsTerra(page);
});

test("a mesh stands on the ground, steadily, in light and with a shadow, and the planet can be freed", async (t) => {
  const page = await openProgram(t);
  const found = await page.evaluate(async () => {
    const { THREE, Planet, renderer, scene, camera, shoot } = probe;
    probe.planet.dispose();
    const freed = () => ({
      bytes: probe.stillpoint.memoryInUse(),
      ...renderer.info.memory,
      programs: renderer.info.programs.length,
    });
    renderer.shadowMap.enabled = true;
    const open = async () => {
      const planet = await Planet.open(
        "format = 1\n[[body]]\nradius = 6e7\nlayer = [{ wavelength = 900, amplitude = 3 }]",
        renderer,
      );
      scene.add(planet);
      planet.place(camera, { lat: -40, lon: 130, altitude: 1, pitch: -15 });
      await planet.settle(camera);
      return planet;
    };
    const planet = await open();
    const bare = shoot();
    // The box is half buried, 3 m to the north.
    const box = new THREE.Mesh(new THREE.BoxGeometry(), new THREE.MeshLambertMaterial({ color: "red" }));
    box.castShadow = true;
    planet.place(box, { lat: -40 + (3 * 180) / Math.PI / 6e7, lon: 130 });
    planet.sun = { azimuth: 100, elevation: 35 };
    planet.update(camera, 0);
    box.visible = false;
    const lit = shoot();
    box.visible = true;
    const first = shoot();
    const isRed = ([red, green]) => red > 60 && red > 3 * green;
    const lowestRow = Math.floor(first.findIndex(isRed) / innerWidth);
    const foot = box.localToWorld(new THREE.Vector3(0, 0, 0.5)).project(camera);
    const shaded = first.filter((color, k) => !isRed(color) && color[1] < 0.8 * lit[k][1]).length;

    // The same view from another origin, 900 m away, must be the same picture.
    planet.centerOn({ lat: -40.00086, lon: 130 });
    planet.update(camera, 0);
    const fromOrigin = camera.getWorldPosition(new THREE.Vector3()).length();
    const moved = shoot().filter((color, k) => isRed(color) !== isRed(first[k])).length;
    const raycaster = new THREE.Raycaster();
    raycaster.setFromCamera(new THREE.Vector2(0.8, -0.5), camera);
    const hitHeight = planet.poseOf(raycaster.intersectObject(scene)[0].point).altitude;

    box.geometry.dispose();
    box.material.dispose();
    planet.dispose();
    const once = freed();
    const again = await open();
    const lose = renderer.getContext().getExtension("WEBGL_lose_context");
    const event = (name) =>
      new Promise((resolve) => renderer.domElement.addEventListener(name, () => setTimeout(resolve), { once: true }));
    shoot();
    again.dispose();
    const twice = freed();
    const last = await open();
    await Promise.all([event("webglcontextlost"), lose.loseContext()]);
    await Promise.all([event("webglcontextrestored"), lose.restoreContext()]);
    last.update(camera, 0);
    const changed = shoot().filter((color, k) => Math.abs(color[1] - bare[k][1]) > 2).length;
    return {
      lowestRow,
      footRow: ((foot.y + 1) / 2) * innerHeight,
      shaded,
      fromOrigin,
      moved,
      hitHeight,
      once,
      twice,
      changed,
    };
  });
  assert(
    Math.abs(found.lowestRow - found.footRow) < 2,
    `the box meets the ground at row ${found.lowestRow}, not ${found.footRow}`,
  );
  assert(found.shaded > 50, "the box has no shadow");
  assert(found.fromOrigin > 800);
  assert(found.moved <= 1, `${found.moved} pixels of the box moved`);
  assert(Math.abs(found.hitHeight) < 0.01);
  assert.deepEqual(found.twice, found.once);
  assert.equal(found.once.geometries, 0);
  assert.equal(found.changed, 0, "the picture differs after the context was lost");
});

test("poses mean what they say, and the night leaves some light on a mesh", async (t) => {
  const page = await openProgram(t);
  const found = await page.evaluate(() => {
    const { THREE, planet, camera } = probe;
    const { ground } = planet;
    const [lat, lon] = [44.16, -136.07];
    const placed = (pose) => planet.place(new THREE.Object3D(), pose);
    const failure = (action) => {
      try {
        action();
      } catch (error) {
        return error.message;
      }
    };
    const high = placed(ground.locate(ground.position(lat, lon, 100)));
    const leaning = new THREE.Vector3(0, 1, 0).applyQuaternion(placed({ lat, lon, heading: 70, slope: 2 }).quaternion);
    planet.place(camera, ground.viewpoints[0]);
    planet.sun = { azimuth: 270, elevation: -40 };
    planet.update(camera, 0);
    return {
      altitudes: [high, placed({ ...planet.poseOf(high), altitude: 0 }), camera].map((one) =>
        Math.abs(+planet.poseOf(one).altitude.toFixed(3)),
      ),
      lean: leaning.angleTo(new THREE.Vector3(...ground.normal(lat, lon, 2))),
      misspelled: failure(() => placed({ lat, lon, alt: 50 })),
      night: planet.skyLight.color.b,
    };
  });
  assert.deepEqual(found.altitudes, [100, 0, 2]);
  assert(found.lean < 1e-6);
  assert.match(found.misspelled, /no option "alt"/);
  assert(found.night > 0.05);
});
