// The package's entry in a browser. Bundlers recognize the two forms of `new URL` below, and copy the files that they name.

import { setPlatform } from "./module.js";

export * from "./api.js";

setPlatform({
  async readModule() {
    const url = new URL("./core.wasm", import.meta.url);
    const response = await fetch(url);
    if (!response.ok) throw new Error(`cannot load ${url}: the server answered ${response.status}`);
    return response.arrayBuffer();
  },
  cores: () => navigator.hardwareConcurrency || 2,
  startWorker(onMessage, onFailure) {
    const worker = new Worker(new URL("./worker.js", import.meta.url), { type: "module" });
    worker.onmessage = (event) => onMessage(event.data);
    worker.onerror = (event) => onFailure(event.message || "its script, worker.js, could not be loaded");
    return {
      post: (message, transfer = []) => worker.postMessage(message, transfer),
      setBusy() {},
      stop: () => worker.terminate(),
    };
  },
});
