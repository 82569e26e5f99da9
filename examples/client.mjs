// A client in JavaScript, written from docs/protocol.md and stillpoint.proto alone. It prints the nearby players:
//
//   npm install --ignore-scripts protobufjs ws
//   node examples/client.mjs http://127.0.0.1:7420 [NAME]
//
// If the server has tokens, put one in the environment variable STILLPOINT_TOKEN.

import { createHash } from "node:crypto";
import { EventEmitter } from "node:events";
import { existsSync, realpathSync } from "node:fs";
import { setTimeout as delay } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import protobuf from "protobufjs";
import WebSocket from "ws";

// The parts of the messages that this file reads. protobufjs spells their fields in camel case.
/** @typedef {{cell: number[], offset: number[]}} Point */
/** @typedef {{body?: number, nonRotating?: boolean, position: Point, rotation?: number[]}} Pose */
/** @typedef {{id: string, name?: string, data?: Uint8Array, player: boolean, pose: Required<Pose>}} Thing */
/** @typedef {{name: string, id: string, worldName: string, worldFile: string, groundHash: string}} Welcome */
/** @typedef {{id: number, status: number, error: string, object: string, edit: number}} Answer */
/** @typedef {{hash: string, part: number, content: Uint8Array, missing: boolean}} Part */
/** @typedef {{epoch: number, pose: Pose, reason: string}} Centered */
/**
 * @typedef {object} Update
 * @property {number} moved
 * @property {Centered | null} centered
 * @property {number[]} undone
 * @property {{id: number}[]} edits
 * @property {number[]} left
 * @property {{handle: number, thing: Thing}[]} entered
 * @property {{handle: number, pose: Required<Pose>}[]} placed
 * @property {number[]} moves
 * @property {Thing | null} self
 */

const CELL_METERS = 1024;
const OFFSETS_PER_METER = 65536;
const OFFSETS_PER_STEP = 64;
const STEPS_PER_ROTATION_UNIT = 32768;
const PART_BYTES = 131072;
const MOST_MESSAGE_BYTES = 16 << 20;

// An installation has the .proto file next to this script.
const beside = new URL("stillpoint.proto", import.meta.url);
const schemaFile = existsSync(beside) ? beside : new URL("../src/net/protocol/stillpoint.proto", import.meta.url);
const schema = protobuf.loadSync(fileURLToPath(schemaFile));
const ClientMessage = schema.lookupType("stillpoint.wire.ClientMessage");
const ServerMessage = schema.lookupType("stillpoint.wire.ServerMessage");
// Of the 64-bit fields, only an object's `tag` can be too large for a JavaScript number.
const PLAIN = { longs: Number, enums: String, defaults: true };

/**
 * Returns the offset in meters from one point to another in the same frame. `from` defaults to the frame's origin.
 * @param {Point} to
 * @param {Point} [from]
 */
export function meters(to, from = { cell: [0, 0, 0], offset: [0, 0, 0] }) {
  return [0, 1, 2].map(
    (axis) =>
      (to.cell[axis] - from.cell[axis]) * CELL_METERS + (to.offset[axis] - from.offset[axis]) / OFFSETS_PER_METER,
  );
}

/**
 * Returns a point that is moved by an offset in meters. The result's offsets are inside its cell, as the server
 * requires.
 * @param {Point} point
 * @param {number[]} by
 * @returns {Point}
 */
export function shifted(point, by) {
  const perCell = CELL_METERS * OFFSETS_PER_METER;
  const sums = point.offset.map((offset, axis) => offset + Math.round(by[axis] * OFFSETS_PER_METER));
  const carries = sums.map((sum) => Math.floor(sum / perCell));
  return {
    cell: point.cell.map((cell, axis) => cell + carries[axis]),
    offset: sums.map((sum, axis) => sum - carries[axis] * perCell),
  };
}

/** One player's connection. It emits `update` after applying each update, and `close` with an Error as the reason. */
export class Client extends EventEmitter {
  /** The nearby objects, by handle. @type {Map<number, Thing>} */
  things = new Map();
  /** The nearby ground edits, by id. @type {Map<number, {id: number}>} */
  edits = new Map();
  /** @type {Welcome} */
  welcome = { name: "", id: "", worldName: "", worldFile: "", groundHash: "" };
  /** This player as others see it, with the data that the game has given it. @type {Thing | undefined} */
  self;
  /** This player's pose. @type {Pose} */
  pose = { position: { cell: [0, 0, 0], offset: [0, 0, 0] } };

  #socket;
  #epoch = 0;
  #sequence = 0;
  #lastRequest = 0;
  /** @type {Error | undefined} */
  #ended;
  /** @type {Set<{wants: (message: any) => unknown, resolve: (message: any) => void, reject: (why: Error) => void}>} */
  #waiting = new Set();

  /**
   * Connects, and returns once the server has placed the player.
   * @param {string} url the URL that the server prints
   * @param {{name?: string, token?: string}} [who]
   */
  static async join(url, { name = "", token = "" } = {}) {
    const socket = new WebSocket(`${url.replace(/^http/, "ws").replace(/\/$/, "")}/ws`, {
      maxPayload: MOST_MESSAGE_BYTES,
    });
    const client = new Client(socket);
    socket.once("open", () => client.#send({ hello: { version: 1, token, name } }));
    await client.#next(({ update }) => update?.centered);
    return client;
  }

  /** @param {WebSocket} socket */
  constructor(socket) {
    super();
    this.#socket = socket;
    socket.on("message", (/** @type {Buffer} */ bytes) => this.#receive(bytes));
    socket.on("error", (error) => (this.#ended ??= error));
    socket.on("close", () => {
      this.#ended ??= new Error("the connection is closed");
      for (const { reject } of this.#waiting) reject(this.#ended);
      this.#waiting.clear();
      this.emit("close", this.#ended);
    });
  }

  /** Moves the player, at most 20 times a second. The server may correct `pose`. @param {Pose} pose */
  move(pose) {
    this.pose = pose;
    this.#send({ move: { sequence: ++this.#sequence, epoch: this.#epoch, pose } });
  }

  /**
   * @param {object} kind one of the kinds of Request, such as `{viewpoint: "summit"}`
   * @returns {Promise<Answer>}
   */
  async request(kind) {
    const id = ++this.#lastRequest;
    this.#send({ request: { ...kind, id } });
    return (await this.#next(({ answer }) => answer?.id === id)).answer;
  }

  /** Downloads a file, and checks it against its hash. @param {string} hash */
  async fetch(hash) {
    const contents = [];
    do {
      // The pause keeps a large download within the server's rate limit, and leaves room for moves.
      if (contents.length > 0) await delay(10);
      const index = contents.length;
      this.#send({ fetch: { hash, part: index } });
      /** @type {{part: Part}} */
      const { part } = await this.#next(({ part }) => part?.hash === hash && part.part === index);
      if (part.missing) throw new Error(`the server does not have ${hash} now`);
      contents.push(part.content);
    } while (contents[contents.length - 1].length === PART_BYTES);
    const bytes = Buffer.concat(contents);
    if (createHash("sha256").update(bytes).digest("hex") !== hash) throw new Error(`${hash} came damaged`);
    return bytes;
  }

  close() {
    this.#socket.close();
  }

  /** @param {object} message */
  #send(message) {
    this.#socket.send(ClientMessage.encode(ClientMessage.fromObject(message)).finish());
  }

  /** Waits for the next message that satisfies `wants`. @param {(message: any) => unknown} wants */
  #next(wants) {
    if (this.#ended) return Promise.reject(this.#ended);
    return new Promise((resolve, reject) => this.#waiting.add({ wants, resolve, reject }));
  }

  /** @param {Buffer} bytes */
  #receive(bytes) {
    const message = ServerMessage.toObject(ServerMessage.decode(bytes), PLAIN);
    if (message.welcome) this.welcome = message.welcome;
    if (message.closing) this.#ended = new Error(message.closing.reason);
    if (message.update) this.#apply(message.update);
    for (const waiter of this.#waiting) {
      if (!waiter.wants(message)) continue;
      this.#waiting.delete(waiter);
      waiter.resolve(message);
    }
  }

  /** @param {Update} update */
  #apply(update) {
    const known = (/** @type {number} */ handle) => /** @type {Thing} */ (this.things.get(handle));
    if (update.centered) ({ epoch: this.#epoch, pose: this.pose } = update.centered);
    if (update.self) this.self = update.self;
    for (const id of update.undone) this.edits.delete(id);
    for (const edit of update.edits) this.edits.set(edit.id, edit);
    for (const handle of update.left) this.things.delete(handle);
    for (const { handle, thing } of update.entered) this.things.set(handle, thing);
    for (const { handle, pose } of update.placed) known(handle).pose = pose;
    for (let at = 0; at < update.moves.length; at += 8) {
      const [handle, ...steps] = update.moves.slice(at, at + 8);
      const { pose } = known(handle);
      const offset = pose.position.offset.map((sum, axis) => sum + steps[axis] * OFFSETS_PER_STEP);
      const rotation = pose.rotation.length > 0 ? pose.rotation : [0, 0, 0, 1];
      known(handle).pose = {
        ...pose,
        position: { cell: pose.position.cell, offset },
        rotation: rotation.map((sum, axis) => sum + steps[3 + axis] / STEPS_PER_ROTATION_UNIT),
      };
    }
    this.emit("update", update);
  }
}

/** @param {string} url @param {string} [name] */
async function printWhoIsNear(url, name) {
  const client = await Client.join(url, { name, token: process.env.STILLPOINT_TOKEN });
  const { pose, welcome } = client;
  const spell = (/** @type {Point} */ point) => meters(point).map((axis) => axis.toFixed(3));
  console.log(`${welcome.name} is in ${welcome.worldName} at ${spell(pose.position).join(", ")}`);
  for (const { name, player, pose: other } of client.things.values()) {
    if (!player || other.body !== pose.body || other.nonRotating !== pose.nonRotating) continue;
    const distance = Math.hypot(...meters(other.position, pose.position));
    console.log(`${name} is ${distance.toFixed(1)} m away, at ${spell(other.position).join(", ")}`);
  }
  client.close();
}

if (process.argv[1] && realpathSync(process.argv[1]) === fileURLToPath(import.meta.url)) {
  const [url, name] = process.argv.slice(2);
  try {
    if (!url) throw new Error("usage: node client.mjs URL [NAME]");
    await printWhoIsNear(url, name);
  } catch (error) {
    console.error(error instanceof Error ? error.message : error);
    process.exitCode = 1;
  }
}
