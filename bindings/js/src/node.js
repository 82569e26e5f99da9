// The package's entry in Node.

import { readFile } from "node:fs/promises";
import { cpus } from "node:os";
import { Worker } from "node:worker_threads";
import { setPlatform } from "./module.js";

export * from "./api.js";

setPlatform({
  readModule: async () => new Uint8Array(await readFile(new URL("./core.wasm", import.meta.url))),
  cores: () => cpus().length,
  startWorker(onMessage, onFailure) {
    // A worker would inherit the options of its process, and some, such as --input-type, are refused with a file.
    const worker = new Worker(new URL("./node_worker.js", import.meta.url), { execArgv: [] });
    worker.on("message", onMessage).on("error", (error) => onFailure(error.message));
    return {
      post: (message, transfer) => worker.postMessage(message, transfer),
      setBusy: (busy) => (busy ? worker.ref() : worker.unref()),
      stop: () => void worker.terminate(),
    };
  },
});
