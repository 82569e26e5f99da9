// The demo in dist/site, in Chromium.

import assert from "node:assert/strict";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { root } from "../docs/markdown.mjs";
import { launchBrowser, openPage } from "../web/browser.mjs";
import { measureDepth } from "./depth.mjs";
import { serveFolder } from "./project.mjs";

const WINDOW = { width: 720, height: 300 };
const PHONE = { width: 360, height: 640 };

let browser;
let site;

before(async () => {
  site = await serveFolder(join(root, "dist/site"));
  browser = await launchBrowser();
});
after(() => {
  site.stop();
  return browser?.close();
});

/** Opens the demo, and takes over its frames, because drawing them all in software would take minutes. */
async function openDemo(context, fragment = "", viewport = WINDOW, options = {}) {
  const { page, faults } = await openPage(browser, viewport, site.url + fragment, [new URL(site.url).origin], options);
  context.after(async () => {
    await page.close();
    assert.deepEqual(faults, []);
  });
  await page.waitForFunction(() => window.stage?.renderer.info.render.calls > 0);
  await page.evaluate(() => stage.renderer.setAnimationLoop(null));
  return page;
}

/** Runs frames of a tenth of a second, without drawing them. */
function advance(page, seconds) {
  return page.evaluate((total) => {
    for (let time = 0; time < total; time += 0.1) stage.shown.controls.update(0.1);
  }, seconds);
}

function status(page) {
  return page.evaluate(() => {
    const { planet, controls } = stage.shown;
    const pose = planet.poseOf(stage.camera);
    const clearance =
      planet.ground.locate(stage.camera.position.toArray()).height - planet.ground.height(pose.lat, pose.lon);
    return {
      ...pose,
      clearance,
      mode: controls.mode,
      hash: planet.ground.hash,
      position: stage.camera.position.toArray(),
    };
  });
}

const metersBetween = (a, b) => Math.hypot(...a.position.map((value, k) => value - b.position[k]));
const turnBetween = (a, b) => Math.abs(((a.heading - b.heading + 540) % 360) - 180);
const button = (page, name) => page.getByRole("button", { name, exact: true });
const untilHashIsNot = (page, hash) =>
  page.waitForFunction((old) => stage.shown.planet.ground.hash !== old, hash, { polling: 100 });

/** The demo allows the ground an error of 3 pixels when it is drawn in software. */
async function assertDepthAgreesWithRays(context, page, where) {
  await page.evaluate(() => stage.shown.planet.settle(stage.camera));
  const samples = await page.evaluate(measureDepth, 3);
  const solid = samples.filter(({ rays }) => rays.every(Number.isFinite));
  assert(solid.length > 100);
  assert.deepEqual(
    solid.filter(({ drawn, water }) => drawn === Infinity && !water),
    [],
    "the ground has holes",
  );
  assert.deepEqual(
    samples.filter(({ drawn, rays }) => drawn < Infinity && !rays.some(Number.isFinite)).slice(3),
    [],
    "the sky has ground",
  );
  const agrees = ({ drawn, rays }) => drawn > 0.99 * Math.min(...rays) && drawn < 1.01 * Math.max(...rays);
  const errors = solid.map(({ drawn, rays }) => Math.abs(drawn / rays[0] - 1)).sort((a, b) => a - b);
  const share = solid.filter(agrees).length / solid.length;
  context.diagnostic(
    `${where}: ${(100 * share).toFixed(1)}% of ${solid.length} agree, with a median error of ${(100 * errors[errors.length >> 1]).toFixed(3)}%`,
  );
  assert(share > 0.97, `${where}: only ${share} of the depths agree`);
}

test("it flies from orbit to a river bank, where the picture's depth is that of rays", async (t) => {
  const page = await openDemo(t);
  assert((await status(page)).altitude > 5e6);
  await assertDepthAgreesWithRays(t, page, "orbit");
  await button(page, "Fly down").click();
  const heights = [10000, 300];
  for (let now = await status(page); now.mode !== "walk"; now = await status(page)) {
    assert(now.clearance > 0.4, "the flight went underground");
    if (now.clearance < heights[0]) await assertDepthAgreesWithRays(t, page, `${heights.shift()} m`);
    await advance(page, 0.3);
    await page.evaluate(() => stage.shown.planet.update(stage.camera, 0.3));
  }
  await advance(page, 1);
  const standing = await status(page);
  assert(Math.abs(standing.clearance - 1.7) < 0.01);
  await assertDepthAgreesWithRays(t, page, "on foot");
  const water = await page.evaluate(() => {
    const { position, quaternion } = stage.camera;
    const { ground } = stage.shown.planet;
    const hit = ground.cast(
      position.toArray(),
      position.clone().set(-0.3, -0.2, -1).applyQuaternion(quaternion).toArray(),
    );
    return ground.water(hit.lat, hit.lon)?.kind;
  });
  assert.equal(water, "river");

  await page.keyboard.down("KeyS");
  await advance(page, 2);
  await page.keyboard.up("KeyS");
  const walked = await status(page);
  assert(Math.abs(metersBetween(walked, standing) - 6) < 1 && Math.abs(walked.clearance - 1.7) < 0.01);
  await page.keyboard.down("Space");
  await advance(page, 0.3);
  assert((await status(page)).clearance > 2.2, "the walker did not jump");
});

test("the mouse orbits and zooms, and a world with another seed has a river to land by", async (t) => {
  const page = await openDemo(t, "#preset=terra&seed=11");
  const start = await status(page);
  await page.mouse.move(300, 150);
  await page.mouse.down();
  await page.mouse.move(340, 150);
  await page.mouse.up();
  await page.mouse.wheel(0, -400);
  await page.waitForTimeout(300);
  await advance(page, 0.1);
  const moved = await status(page);
  assert(moved.lon < start.lon - 5 && moved.altitude < 0.6 * start.altitude);
  await button(page, "Fly down").click();
  await advance(page, 16);
  const { lat, lon, mode } = await status(page);
  assert.equal(mode, "walk");
  assert(
    await page.evaluate((region) => stage.shown.planet.ground.rivers(region).length > 0, { lat, lon, extent: 1000 }),
  );
});

test("an edit changes the world, a mistake shows at its line, and a link brings back both world and place", async (t) => {
  const page = await openDemo(t, "#preset=moon&at=10,20,9000&look=45,-30&mode=fly");
  const start = await status(page);
  await button(page, "Edit").click();
  const editor = page.getByLabel("World file", { exact: true });
  const text = await editor.inputValue();
  const lines = text.split("\n");
  const line = lines.findIndex((one) => one.startsWith("radius")) + 2;
  await editor.fill(lines.toSpliced(line - 1, 0, '"<img src=x onerror=alert(1)>" = 1').join("\n"));
  await page.locator("#problem").waitFor();
  assert.match(await page.locator("#problem").textContent(), new RegExp(`line ${line}\\b.*<img`));
  assert.equal(await page.locator("#lines .wrong").textContent(), String(line));
  assert.equal((await status(page)).hash, start.hash);

  await editor.fill(text.replace(/^radius = .*/m, "radius = 1500000 # Луна"));
  await untilHashIsNot(page, start.hash);
  assert(await page.locator("#problem").isHidden());
  const edited = await status(page);
  assert(
    await page.evaluate(() => stage.shown.planet.coarseness <= 2),
    "the new ground was shown before it had loaded",
  );
  assert(Math.abs(edited.lat - 10) < 1e-6 && edited.mode === "fly");

  await button(page, "Copy link").click();
  await page.waitForURL(/file=/);
  const fragment = new URL(page.url()).hash;
  const other = await openDemo(t, fragment);
  const followed = await status(other);
  assert.equal(followed.hash, edited.hash);
  assert(metersBetween(followed, edited) < 0.01 && Math.abs(followed.heading - 45) < 0.01 && followed.mode === "fly");
  assert.match(await other.locator("#text").inputValue(), /Луна/);

  await other.getByLabel("Seed").fill("99");
  await other.getByLabel("Seed").press("Enter");
  await untilHashIsNot(other, edited.hash);
  assert.match(await other.locator("#text").inputValue(), /^seed = 99$[^]*Луна|Луна[^]*^seed = 99$/m);
  await other.getByLabel("World", { exact: true }).selectOption("flat");
  await other.waitForFunction(() => stage.shown.planet.ground.body.flat, null, { polling: 100 });
  await other.getByLabel("World", { exact: true }).selectOption("moon");
  await other.waitForFunction(() => stage.shown.planet.ground.body.radius === 1500000, null, { polling: 100 });
  await other.goto(site.url + fragment.slice(0, -200));
  await other.getByText("This link is damaged").waitFor();
});

test("each body of a system can be chosen", async (t) => {
  const page = await openDemo(t, "#preset=system");
  await page.getByLabel("Body").selectOption("moon");
  await page.waitForFunction(() => stage.shown.planet.ground.body.name === "moon", null, { polling: 100 });
});

test("on a phone, everything fits, and fingers zoom and walk", async (t) => {
  const page = await openDemo(t, "#preset=moon", PHONE, { hasTouch: true, isMobile: true });
  for (const control of await page.locator("button:visible, select:visible, input:visible").all()) {
    const { x, y, width, height } = await control.boundingBox();
    assert(x >= 0 && y >= 0 && x + width <= PHONE.width && y + height <= PHONE.height && height >= 40);
  }
  await button(page, "Edit").tap();
  await button(page, "Copy link").tap({ trial: true });
  await button(page, "Edit").tap();
  const session = await page.context().newCDPSession(page);
  const touch = (type, ...points) =>
    session.send("Input.dispatchTouchEvent", { type, touchPoints: points.map(([x, y], id) => ({ x, y, id })) });
  const swipe = async (from, to, seconds) => {
    await touch("touchStart", ...from);
    await touch("touchMove", ...to);
    await page.waitForTimeout(300);
    await advance(page, seconds);
    await touch("touchEnd");
  };
  const start = await status(page);
  await swipe(
    [
      [150, 300],
      [210, 300],
    ],
    [
      [90, 300],
      [270, 300],
    ],
    0.1,
  );
  assert((await status(page)).altitude < 0.5 * start.altitude);
  await button(page, "Walk").tap();
  const standing = await status(page);
  await swipe([[50, 400]], [[50, 300]], 2);
  const walked = await status(page);
  assert(metersBetween(walked, standing) > 5, `it walked ${metersBetween(walked, standing)} m`);
  assert(turnBetween(walked, standing) < 0.1, `it turned from ${standing.heading} to ${walked.heading}`);
  await swipe([[300, 300]], [[200, 300]], 0.1);
  assert(turnBetween(await status(page), walked) > 10);
});

test("it says plainly what a browser lacks", async () => {
  for (const [remove, expected] of [
    [() => delete window.WebAssembly, /has no WebAssembly/],
    [() => (HTMLCanvasElement.prototype.getContext = () => null), /has no WebGL 2/],
    [
      () => (WebAssembly.compile = () => Promise.reject(new WebAssembly.CompileError("invalid opcode"))),
      /needs WebAssembly with SIMD/,
    ],
  ]) {
    const page = await browser.newPage();
    await page.addInitScript(remove);
    await page.goto(site.url);
    assert.match(await page.locator("#message.failed").textContent(), expected);
    await page.close();
  }
});
