// The package's exports, which are the same in a browser and in Node.

import { choice, described, withDefaults, whole } from "./checks.js";
import { StillpointError } from "./errors.js";
import { Ground } from "./ground.js";
import { call, load, platform } from "./module.js";

export { ColliderPager } from "./colliders.js";
export { NotFoundError, StillpointError } from "./errors.js";
export * from "./ground.js";
export * from "./names.js";
export * from "./scenery.js";
export * from "./view.js";

/** @typedef {import("./camera.js").Camera} Camera */
/** @typedef {import("./checks.js").Quat} Quat */
/** @typedef {import("./checks.js").Vec3} Vec3 */

/** A worker takes as much memory as its ground does, so more than this many must be asked for. */
const MAX_DEFAULT_WORKERS = 4;
const DETAILS = /** @type {const} */ (["grain", "gravel", "blades", "cracks", "tufts", "crowns", "waves"]);

/**
 * Returns a preset's world file, to show or to edit.
 * @param {string} name
 * @param {{ seed?: number }} [options] With another seed, the preset's viewpoints are left out.
 * @returns {Promise<string>}
 */
export async function presetText(name, options = {}) {
  const { seed } = withDefaults(options, { seed: /** @type {number | undefined} */ (undefined) });
  if (seed !== undefined && !Number.isSafeInteger(seed))
    throw new TypeError(`the seed is ${described(seed)}: give a whole number`);
  await load();
  return call("preset", String(name), seed);
}

/**
 * @typedef {object} GroundOptions
 * @property {string} [body] The name of the body to open. The default is the world's first.
 * @property {number} [seed] Another seed for a preset.
 * @property {string} [name] What error messages call the world file.
 * @property {number} [workers] How many workers build patches for views. The default is one less than the number of
 *   cores, from 1 to 4. With 0, patches are built on this thread, a few milliseconds at a time.
 */

/**
 * Opens the terrain of one body.
 * @param {string} source A preset's name, or a world file's text.
 * @param {GroundOptions} [options]
 * @returns {Promise<Ground>}
 */
export async function openGround(source, options = {}) {
  if (Object(source) instanceof Promise) throw new TypeError("the world is a promise: await it first");
  if (typeof source !== "string") throw new TypeError("give a preset's name or a world file's text, as a string");
  const { body, seed, name, workers } = withDefaults(options, {
    body: "",
    seed: /** @type {number | undefined} */ (undefined),
    name: "world",
    workers: Math.min(Math.max(platform.cores() - 1, 1), MAX_DEFAULT_WORKERS),
  });
  if (whole("workers", workers) > 64) throw new RangeError(`${workers} workers are too many: give up to 64`);
  const isPreset = /^[\w-]+$/.test(source);
  if (/^[^\n=]+\.toml$/i.test(source))
    throw new StillpointError(`"${source}" is a file's name: read or fetch the file, and give its text`);
  if (seed !== undefined && !isPreset)
    throw new TypeError("the option seed is for a preset: in a world file, write seed = 7 under [[body]]");
  const module = await load();
  const text = isPreset ? await presetText(source, { seed }) : source;
  try {
    return new Ground(call("open", text, name, body, true), { module, text, name, body }, workers);
  } catch (error) {
    if (error instanceof StillpointError && error.message.startsWith(name))
      error.line = Number(/^, line (\d+)/.exec(error.message.slice(name.length))?.[1]) || undefined;
    throw error;
  }
}

/**
 * Generates a detail texture of 512 by 512 texels, with four bytes each.
 * @param {(typeof DETAILS)[number]} name
 * @returns {Promise<Uint8Array>}
 */
export async function detailTexture(name) {
  await load();
  return call("detail", choice("the detail texture", name, DETAILS));
}

/**
 * Returns the bytes that this thread's grounds and views hold. Their workers' memory is not counted.
 * @returns {number}
 */
export function memoryInUse() {
  return call("memoryInUse");
}
