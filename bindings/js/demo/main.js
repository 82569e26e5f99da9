// The demo: it connects the page's controls, the world file and the link to the stage.

import { presets, presetText, StillpointError } from "../src/web.js";
import { Editor } from "./editor.js";
import { landingPlace } from "./landing.js";
import { fragmentOf, readFragment } from "./link.js";
import { element, painted, say } from "./page.js";
import { Stage } from "./stage.js";

/** @import { Link } from "./link.js" */
/** @import { Mode } from "../src/three/controls.js" */

const HINTS = matchMedia("(pointer: coarse)").matches
  ? {
      orbit: "Drag to move, pinch to zoom, and drag two fingers to turn.",
      fly: "Slide on the left to fly, and drag elsewhere to look.",
      walk: "Slide on the left to walk, and drag elsewhere to look.",
    }
  : {
      orbit: "Drag to move, scroll to zoom, and drag with the right button to turn.",
      fly: "W A S D to fly, Q and E to sink and climb, Shift to hurry, and drag to look.",
      walk: "W A S D to walk, Space to jump, Shift to run, and drag to look.",
    };

const presetList = element("preset", HTMLSelectElement);
const bodyList = element("body", HTMLSelectElement);
const seedField = element("seed", HTMLInputElement);
const placeList = element("places", HTMLSelectElement);
const progress = element("progress", HTMLProgressElement);
const editor = new Editor((text) => load({ ...currentLink(), text }));

/** @type {Stage} */
let stage;
/** The world that is shown, or that the editor has if that has a mistake. @type {Link} */
let world = { preset: "terra" };
/** The last world of each preset, so that edits are still there after a look at another. @type {Map<string, Link>} */
const visited = new Map();
/** Counts the loads, so that one that has been overtaken gives up. */
let loads = 0;

/** @returns {Link} */
function currentLink() {
  if (!stage.shown) return world;
  const { planet, controls } = stage.shown;
  const sun = "azimuth" in planet.sun ? planet.sun : undefined;
  return { ...world, pose: planet.poseOf(stage.camera), mode: controls.mode, sun };
}

/** @param {Mode} mode */
function setMode(mode) {
  if (stage.shown) stage.shown.controls.mode = mode;
}

/**
 * Returns whether a pose, which may come from a link or from another world, is on a body or near it.
 * @param {import("../src/web.js").Body} body
 * @param {import("../src/three/planet.js").Pose} pose
 */
function isNear({ flat, radius }, { lat, lon, altitude = 0 }) {
  const isOnBody = flat
    ? Math.max(Math.abs(lat), Math.abs(lon)) <= radius
    : Math.abs(lat) <= 90 && Math.abs(lon) <= 360;
  return isOnBody && altitude > -1 && altitude < 200 * radius;
}

/**
 * Shows a world. If its file has a mistake, the editor says so, and the picture stays as it was.
 * @param {Link} link
 */
async function load({ preset, body, seed, text, pose, mode, sun }) {
  const ticket = ++loads;
  say("Making the planet…");
  const original = await presetText(preset, { seed });
  await painted();
  if (ticket !== loads) return;
  world = { preset, body, seed, text: text === original ? undefined : text };
  visited.set(preset, world);
  presetList.value = preset;
  if (text === undefined || !stage.shown || document.activeElement !== element("text"))
    editor.setText(text ?? original);
  let planet;
  try {
    planet = await stage.open(text ?? original, body);
  } catch (error) {
    if (!(error instanceof StillpointError)) throw error;
    if (!stage.shown) stage.show(await stage.open(original));
    editor.mark(error);
    editor.show(true);
    return say("");
  }
  const start = pose && isNear(planet.ground.body, pose) ? pose : undefined;
  if (start) await stage.prepare(planet, start);
  if (ticket !== loads) return planet.dispose();
  editor.mark();
  if (sun) planet.sun = sun;
  stage.show(planet, start);
  setMode((start && mode) ?? "orbit");
  bodyList.replaceChildren(...planet.ground.bodyNames.map((name) => new Option(name)));
  Object.assign(bodyList, { value: planet.ground.body.name, hidden: bodyList.length < 2 });
  // The seed is that of the first body.
  seedField.disabled = bodyList.selectedIndex > 0;
  seedField.value = String(planet.ground.body.seed);
  placeList.replaceChildren(
    new Option("Go to…", ""),
    ...planet.ground.viewpoints.map(({ name }, index) => new Option(name, String(index))),
  );
  placeList.hidden = planet.ground.viewpoints.length === 0;
  say("");
}

/**
 * @param {ReturnType<typeof landingPlace>} place
 */
async function flyTo(place) {
  if (!stage.shown) return;
  const { planet, controls } = stage.shown;
  if (place.sun) planet.sun = place.sun;
  if (!(await controls.flyTo(place))) return;
  const { altitude } = planet.poseOf(stage.camera);
  setMode(altitude < 5 ? "walk" : altitude < 50000 ? "fly" : "orbit");
}

async function followLink() {
  try {
    const link = await readFragment(location.hash);
    await presetText(link.preset, { seed: link.seed });
    return load(link);
  } catch (error) {
    await load({ preset: "terra" });
    say(`This link is damaged, so the page shows terra: ${/** @type {Error} */ (error).message}.`, true);
    addEventListener("pointerdown", () => say(""), { once: true });
  }
}

async function share() {
  history.replaceState(null, "", await fragmentOf(currentLink()));
  // Only a secure page has a clipboard, and the user may refuse it.
  const copied = await navigator.clipboard?.writeText(location.href).then(
    () => true,
    () => false,
  );
  element("share").textContent = copied ? "Copied" : "See the address";
  setTimeout(() => (element("share").textContent = "Copy link"), 2000);
}

function showStatus() {
  if (!stage.shown) return;
  const { planet, controls } = stage.shown;
  const { lat, lon, altitude: above } = planet.poseOf(stage.camera);
  const height =
    above < 10000 ? `${above.toFixed(above < 100 ? 1 : 0)} m` : `${Math.round(above / 1000).toLocaleString("en")} km`;
  const place = planet.ground.body.flat
    ? `${lat.toFixed(0)} m, ${lon.toFixed(0)} m`
    : `${lat.toFixed(4)}°, ${lon.toFixed(4)}°`;
  element("where").textContent = `${place} · ${height} up`;
  element("hint").textContent = HINTS[controls.mode];
  for (const button of element("modes").querySelectorAll("button"))
    button.setAttribute("aria-pressed", String(button.dataset.mode === controls.mode));
  // The coarseness halves with each level of detail that arrives.
  progress.hidden = planet.settled;
  progress.value = 0.95 - Math.min(Math.log2(planet.coarseness) / 20, 0.9);
}

/** @param {unknown} error */
function fail(error) {
  stage?.renderer.setAnimationLoop(null);
  progress.hidden = true;
  say(`The demo cannot run: ${error instanceof Error ? error.message : error}`, true);
}

function listen() {
  presetList.append(...presets.map((name) => new Option(name)));
  presetList.addEventListener("change", () => load(visited.get(presetList.value) ?? { preset: presetList.value }));
  bodyList.addEventListener("change", () => load({ ...world, body: bodyList.value }));
  seedField.addEventListener("change", () => {
    const seed = seedField.valueAsNumber;
    if (!Number.isSafeInteger(seed)) return void (seedField.value = String(stage.shown?.planet.ground.body.seed));
    // An edited file keeps its edits, and gets the seed on its first body.
    const text = world.text?.replace(/^(\[\[body\]\].*\n)((?:[^[\n].*\n|\n)*)/m, (_, header, keys) =>
      /^seed\s*=/m.test(keys)
        ? header + keys.replace(/^seed\s*=.*/m, `seed = ${seed}`)
        : `${header}seed = ${seed}\n${keys}`,
    );
    load({ preset: world.preset, seed, text });
  });
  placeList.addEventListener("change", () => {
    const place = stage.shown?.planet.ground.viewpoints[Number(placeList.value)];
    placeList.value = "";
    placeList.blur();
    if (place) flyTo(place);
  });
  element("land").addEventListener("click", () => {
    if (stage.shown) flyTo(landingPlace(stage.shown.planet.ground, stage.shown.planet.poseOf(stage.camera)));
  });
  for (const button of element("modes").querySelectorAll("button"))
    button.addEventListener("click", () => setMode(/** @type {Mode} */ (button.dataset.mode)));
  // After a click, the space bar is for jumping, and not for pressing the button again.
  element("bottom").addEventListener(
    "pointerup",
    (event) => event.target instanceof HTMLButtonElement && event.target.blur(),
  );
  // The bar wraps on a narrow screen, and the editor stays below it.
  new ResizeObserver(
    () => (element("editor").style.top = `${element("top").getBoundingClientRect().bottom + 8}px`),
  ).observe(element("top"));
  element("share").addEventListener("click", share);
  addEventListener("hashchange", followLink);
}

async function start() {
  addEventListener("unhandledrejection", (event) => fail(event.reason));
  // The module loads while the graphics start.
  const loading = presetText("terra");
  try {
    stage = new Stage(element("view", HTMLCanvasElement));
  } catch {
    return fail("this browser has no WebGL 2. Turn on hardware acceleration in its settings, or try another browser.");
  }
  await loading;
  listen();
  await followLink();
  element("top").hidden = element("bottom").hidden = false;
  let last = performance.now();
  stage.renderer.setAnimationLoop(() => {
    const now = performance.now();
    try {
      stage.draw((now - last) / 1000);
      showStatus();
    } catch (error) {
      fail(error);
    }
    last = now;
  });
  // This is for the browser's console.
  Object.assign(window, { stage });
}

start();
