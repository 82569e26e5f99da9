// The script of a worker thread in Node.

import { parentPort } from "node:worker_threads";
import { jobServer } from "./serve_jobs.js";

parentPort?.on(
  "message",
  jobServer((message, transfer) => parentPort?.postMessage(message, transfer)),
);
