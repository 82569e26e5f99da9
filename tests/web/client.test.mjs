// The JavaScript client shares no code with the server, so these check the server against docs/protocol.md.

import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { on } from "node:events";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { Client, meters, shifted } from "../../examples/client.mjs";
import { PATIENCE_MILLISECONDS, run, Served, until } from "./served.mjs";

const OPTIONS = { timeout: 2 * PATIENCE_MILLISECONDS };

const distance = (one, other) => Math.hypot(...meters(one.position, other.position));
const thingOf = (client, id) => [...client.things.values()].find((thing) => thing.id === id);

/** A pose so many meters above another, on a globe. */
function above(pose, height) {
  const outward = meters(pose.position);
  const by = outward.map((axis) => (axis * height) / Math.hypot(...outward));
  return { ...pose, position: shifted(pose.position, by) };
}

test("a client joins, and fetches the world file by its hash", OPTIONS, async (t) => {
  const served = await Served.start(t, "earthlike");
  const ada = await served.join("ada");
  assert.equal(ada.welcome.name, "ada");
  assert.match(ada.welcome.groundHash, /^[0-9a-f]{16}$/);

  const file = await ada.fetch(ada.welcome.worldFile);
  assert.equal(createHash("sha256").update(file).digest("hex"), ada.welcome.worldFile);
  assert.match(file.toString(), /^\[\[body\]\]/m);
  await assert.rejects(ada.fetch("0".repeat(64)), /does not have/);
});

test("it sees a C++ client walk", OPTIONS, async (t) => {
  const served = await Served.start(t, "earthlike");
  const ada = await served.join("ada");
  served.launch("bots", "--connect", served.url, "--count", "1", "--seconds", "60");
  const { id } = await until("the bot is near", () => [...ada.things.values()].find(({ player }) => player));

  // Only small moves add up here, so the bot's jump to its crowd does not count.
  let walked = 0;
  let last = thingOf(ada, id).pose;
  ada.on("update", ({ moves }) => {
    const pose = thingOf(ada, id)?.pose ?? last;
    if (moves.length > 0 && distance(pose, last) < 1) walked += distance(pose, last);
    last = pose;
  });
  await until("the bot has walked a meter", () => walked > 1);
});

test("it sees another within a millimeter of where that one is", OPTIONS, async (t) => {
  const served = await Served.start(t, "earthlike");
  const [ada, bob] = [await served.join("ada"), await served.join("bob")];
  const seen = () => thingOf(ada, bob.welcome.id)?.pose;
  await until("ada sees bob", seen);

  // Each pose is judged as it first arrives, before the exact one that follows a stop.
  const start = bob.pose;
  let smallMoves = 0;
  for (let step = 1; step <= 10; ++step) {
    const before = seen();
    const rotation = [0, 0, Math.sin(step / 7), Math.cos(step / 7)];
    const updates = on(ada, "update");
    bob.move({ ...above(start, step * 0.3713), rotation });
    for await (const [{ moves }] of updates) {
      if (distance(seen(), before) < 0.1) continue;
      if (moves.length > 0) ++smallMoves;
      break;
    }
    assert(distance(seen(), bob.pose) < 0.001, `${distance(seen(), bob.pose)} m off at step ${step}`);
    const alignment = rotation.reduce((sum, part, axis) => sum + part * seen().rotation[axis], 0);
    assert(Math.abs(Math.abs(alignment) - 1) < 1e-4, `turned otherwise at step ${step}`);
  }
  assert(smallMoves > 0);

  await until("bob is placed exactly", () => distance(seen(), bob.pose) === 0);
  bob.close();
  await until("bob has left", () => !seen());
});

test("a move under the ground is corrected, and requests are answered", OPTIONS, async (t) => {
  const served = await Served.start(t, "earthlike");
  const ada = await served.join("ada");
  const start = ada.pose;
  ada.move(above(start, -20));
  await until("ada is put back", () => distance(ada.pose, start) === 0);

  const added = await ada.request({ add: { name: "ball", radius: 0.5, pose: above(start, 3) } });
  assert.equal(added.status, 200, added.error);
  assert.equal((await until("the ball is near", () => thingOf(ada, added.object))).name, "ball");
  assert.equal((await ada.request({ remove: added.object })).status, 200);
  await until("the ball is gone", () => !thingOf(ada, added.object));

  assert.equal((await ada.request({ viewpoint: "nowhere" })).status, 404);
  assert.equal((await ada.request({ viewpoint: "summit" })).status, 200);
  await until("ada is at the summit", () => distance(ada.pose, start) > 10_000);
});

test("the example prints who is near, and needs the token", OPTIONS, async (t) => {
  const served = await Served.start(t, "earthlike", { withToken: true });
  await assert.rejects(Client.join(served.url, { token: "wrong" }), /token/);

  await served.join("first");
  const example = fileURLToPath(new URL("../../examples/client.mjs", import.meta.url));
  const env = { ...process.env, STILLPOINT_TOKEN: served.token };
  const { stdout } = await run(process.execPath, [example, served.url, "second"], { env });
  assert.match(stdout, /^ada\/second is in earthlike at /);
  assert.match(stdout, /^ada\/first is [\d.]+ m away, at /m);
});
