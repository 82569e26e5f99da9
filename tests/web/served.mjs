// Runs the program that STILLPOINT_PROGRAM names as a server, for the tests beside this file.

import assert from "node:assert/strict";
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { promisify } from "node:util";
import { Client } from "../../examples/client.mjs";

export const program = process.env.STILLPOINT_PROGRAM;
assert(program, "set STILLPOINT_PROGRAM to the path of the stillpoint program");

/** Only a failing test waits this long. */
export const PATIENCE_MILLISECONDS = 60_000;

/** Runs a program to its end, and gives its `stdout` and `stderr`. */
export const run = promisify(execFile);

/** Waits for `condition` to give something true, and returns that. */
export async function until(what, condition) {
  const deadline = performance.now() + PATIENCE_MILLISECONDS;
  for (;;) {
    const result = await condition();
    if (result) return result;
    assert(performance.now() < deadline, `gave up waiting until ${what}`);
    await delay(20);
  }
}

/** A server with a saved world of its own. It ends with the test, as does all that was started through it. */
export class Served {
  url = "";
  /** An admin's, if one was asked for. */
  token = "";
  #endings = [];

  /** Makes one that has only its folder so far. */
  static async prepare(test) {
    const served = new Served();
    test.after(() => served.#end());
    served.folder = await mkdtemp(join(tmpdir(), "stillpoint-web-"));
    served.atEnd(() => rm(served.folder, { recursive: true }));
    served.store = ["--db", join(served.folder, "w.db")];
    return served;
  }

  static async start(test, world, { withToken = false, allowOrigin = "" } = {}) {
    const served = await Served.prepare(test);
    if (withToken) await served.addToken();
    await served.serve(world, ...(allowOrigin ? ["--allow-origin", allowOrigin] : []));
    return served;
  }

  async addToken() {
    this.token = (await run(program, ["token", "add", "ada", ...this.store, "--role", "admin"])).stdout.trim();
  }

  /** Starts a server, which becomes the one of `url` and `process`. */
  async serve(world, ...flags) {
    const listen = flags.includes("--listen") ? [] : ["--listen", "127.0.0.1:0"];
    const server = (this.process = this.launch("serve", world, ...listen, ...this.store, ...flags));
    this.url = await until("the server listens", () => {
      assert(server.running, `the server ended: ${server.output}`);
      return /listening on (\S+)\n/.exec(server.output)?.[1];
    });
    return server;
  }

  async post(path, body) {
    const headers = this.token ? { Authorization: `Bearer ${this.token}` } : {};
    const response = await fetch(`${this.url}/api/v1/${path}`, { method: "POST", headers, body: JSON.stringify(body) });
    assert(response.ok, await response.text());
  }

  /** Has `ending` called at the test's end, before those that were given earlier. */
  atEnd(ending) {
    this.#endings.unshift(ending);
  }

  /** Starts the program in the background. */
  launch(...words) {
    return this.launchOther(program, ...words);
  }

  launchOther(command, ...words) {
    const child = spawn(command, words, { stdio: ["ignore", "pipe", "pipe"] });
    const state = { running: true, output: "" };
    for (const stream of [child.stdout, child.stderr]) stream.on("data", (text) => (state.output += text));
    const closed = once(child, "close")
      .catch((error) => (state.output += error.message))
      .finally(() => (state.running = false));
    state.signal = (name) => child.kill(name);
    state.kill = () => {
      child.kill("SIGKILL");
      return closed;
    };
    this.atEnd(state.kill);
    return state;
  }

  async join(name) {
    const client = await Client.join(this.url, { name, token: this.token });
    this.atEnd(() => client.close());
    return client;
  }

  async #end() {
    for (const ending of this.#endings) await ending();
  }
}
