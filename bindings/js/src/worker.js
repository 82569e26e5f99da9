// A Web Worker's script.

import { jobServer } from "./serve_jobs.js";

const serve = jobServer((message, transfer) => postMessage(message, { transfer }));
addEventListener("message", (event) => serve(event.data));
