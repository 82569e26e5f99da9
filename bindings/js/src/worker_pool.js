import { call, platform } from "./module.js";

/** A worker holds this many jobs, so that it has more to do while the page is busy with a frame. */
const JOBS_PER_WORKER = 6;
/** Without workers, jobs run on this thread in slices of about this many milliseconds. */
const SLICE_MILLISECONDS = 8;

/**
 * @typedef {object} WorldSource What a worker needs to open the same ground.
 * @property {WebAssembly.Module} module
 * @property {string} text
 * @property {string} name
 * @property {string} body
 */

/** Runs the background jobs of one ground's views, in workers that each have a copy of that ground. */
export class WorkerPool {
  #terrain;
  #source;
  #count;
  /** @type {{ handle: import("./module.js").WorkerHandle, jobs: number }[]} */
  #workers = [];
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;
  /** @type {Error | undefined} */
  #failure;
  /** @type {(() => void)[]} */
  #waiting = [];
  #stopped = false;

  /**
   * @param {unknown} terrain The ground's object in the module.
   * @param {WorldSource} source
   * @param {number} count
   */
  constructor(terrain, source, count) {
    this.#terrain = terrain;
    this.#source = source;
    this.#count = count;
  }

  /** Starts the workers, unless they are running. */
  start() {
    while (this.#workers.length < this.#count) {
      const handle = platform.startWorker(
        ({ id, bytes, failure }) => {
          if (this.#stopped) return;
          call("finishRequest", this.#terrain, id, bytes ?? [], failure ?? "");
          worker.jobs--;
          this.#assign();
        },
        (message) => {
          this.#failure = new Error(`a worker of Stillpoint failed: ${message}`);
          this.#wake();
        },
      );
      const worker = { handle, jobs: 0 };
      handle.post(this.#source);
      handle.setBusy(false);
      this.#workers.push(worker);
    }
  }

  /** Starts the jobs that views have asked for. It throws if a worker has failed. */
  run() {
    if (this.#failure) throw this.#failure;
    if (this.#count > 0) this.#assign();
    else this.#timer ??= setTimeout(() => this.#runSlice());
  }

  /** Resolves when all the jobs that have been asked for are done. */
  async idle() {
    if (this.#isBusy()) await new Promise((resolve) => this.#waiting.push(() => resolve(undefined)));
    if (this.#failure) throw this.#failure;
  }

  stop() {
    this.#stopped = true;
    clearTimeout(this.#timer);
    for (const { handle } of this.#workers.splice(0)) handle.stop();
    this.#wake();
  }

  #isBusy() {
    return (
      !this.#stopped && !this.#failure && (this.#timer !== undefined || this.#workers.some(({ jobs }) => jobs > 0))
    );
  }

  #wake() {
    if (!this.#isBusy()) for (const resolve of this.#waiting.splice(0)) resolve();
  }

  #assign() {
    for (;;) {
      const worker = this.#workers.reduce((least, other) => (other.jobs < least.jobs ? other : least));
      const request = worker.jobs < JOBS_PER_WORKER && call("requestFor", this.#terrain, this.#workers.indexOf(worker));
      if (!request) break;
      worker.jobs++;
      worker.handle.post(request, [request.bytes.buffer]);
    }
    for (const { handle, jobs } of this.#workers) handle.setBusy(jobs > 0);
    this.#wake();
  }

  #runSlice() {
    const end = performance.now() + SLICE_MILLISECONDS;
    let more = true;
    while (more && performance.now() < end) more = call("runTask", this.#terrain);
    this.#timer = more ? setTimeout(() => this.#runSlice()) : undefined;
    this.#wake();
  }
}
