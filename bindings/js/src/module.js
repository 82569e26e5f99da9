// Loads the WebAssembly module, and calls it.

import createCore from "./core.js";
import { NotFoundError, StillpointError } from "./errors.js";

/**
 * A worker, as far as the pool needs one.
 * @typedef {object} WorkerHandle
 * @property {(message: unknown, transfer?: ArrayBuffer[]) => void} post
 * @property {(busy: boolean) => void} setBusy In Node, only a busy worker keeps the process alive.
 * @property {() => void} stop
 */

/**
 * What differs between a browser and Node.
 * @typedef {object} Platform
 * @property {() => Promise<BufferSource>} readModule
 * @property {() => number} cores
 * @property {(onMessage: (message: any) => void, onFailure: (message: string) => void) => WorkerHandle} startWorker
 */

/** @type {Platform} */
export let platform;

/** @param {Platform} chosen */
export function setPlatform(chosen) {
  platform = chosen;
}

/** @type {Awaited<ReturnType<typeof createCore>> | undefined} */
let core;
/** @type {Promise<WebAssembly.Module> | undefined} */
let loading;

/** @param {WebAssembly.Module} module */
export async function instantiate(module) {
  core = await new Promise((resolve, reject) => {
    createCore({
      instantiateWasm(imports, ready) {
        WebAssembly.instantiate(module, imports).then(ready, reject);
        return {};
      },
    }).then(resolve, reject);
  });
  return module;
}

async function compile() {
  if (typeof WebAssembly !== "object")
    throw new Error("Stillpoint needs WebAssembly, which is missing or turned off here");
  const bytes = await platform.readModule();
  return WebAssembly.compile(bytes).catch((cause) => {
    throw new Error(
      `Stillpoint needs WebAssembly with SIMD and exceptions, and its module was refused: ${cause.message}`,
      { cause },
    );
  });
}

/** Loads the module once, and returns it. After a failure, the next call tries again. */
export function load() {
  loading ??= compile()
    .then(instantiate)
    .catch((error) => {
      loading = undefined;
      throw error;
    });
  return loading;
}

/**
 * Calls a function of the module, which returns its errors instead of throwing them.
 * @param {string} name
 * @param {unknown[]} values
 * @returns {any}
 */
export function call(name, ...values) {
  if (!core) throw new Error("Stillpoint is not loaded yet: await openGround first");
  const result = core[name](...values);
  if (!(result instanceof Error)) return result;
  if (result.name === "NotFoundError") throw new NotFoundError(result.message);
  throw result.name === "StillpointError" ? new StillpointError(result.message) : result;
}

/**
 * Owns an object in the module's memory, which the garbage collector cannot free.
 */
export class Resource {
  /** @type {{ delete(): void } | undefined} */
  #handle;
  /** @type {Resource | undefined} */
  #owner;
  /** @type {Set<Resource>} */
  #owned = new Set();

  /**
   * @param {{ delete(): void }} handle
   * @param {Resource} [owner] Freeing the owner frees this first.
   */
  constructor(handle, owner) {
    this.#handle = handle;
    this.#owner = owner;
    if (owner) owner.#owned.add(this);
  }

  /**
   * Returns a resource's object in the module.
   * @param {Resource} resource
   * @returns {unknown}
   */
  static handleOf(resource) {
    if (!resource.#handle) throw new StillpointError("this object has been freed, or its ground has: open a new one");
    return resource.#handle;
  }

  /** Frees the memory, and anything that was made from this object. A second call does nothing. */
  free() {
    for (const owned of this.#owned) owned.free();
    if (this.#owner) this.#owner.#owned.delete(this);
    this.#handle?.delete();
    this.#handle = undefined;
  }
}
