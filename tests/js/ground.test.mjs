// The installed package, in Node.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pages, root } from "../docs/markdown.mjs";
import { GOLDEN, goldenPlaces, hashOfHeights, pointList } from "../ports/golden.mjs";
import { importInProject, project } from "./project.mjs";

const { memoryInUse, NotFoundError, openGround, presets, presetText, StillpointError, waterKinds } =
  await importInProject("stillpoint");

const native = (words, input) =>
  execFileSync(process.env.STILLPOINT_PROGRAM, words, { input, encoding: "utf8", maxBuffer: 1 << 28 });
const near = (actual, expected, tolerance) =>
  assert(Math.abs(actual - expected) <= tolerance, `${actual} is not ${expected}`);

async function open(context, ...words) {
  const ground = await openGround(...words);
  context.after(() => ground.free());
  return ground;
}

function cameraAt(ground, lat, lon, altitude) {
  return {
    position: ground.position(lat, lon, altitude),
    rotation: ground.rotation(lat, lon, { pitch: -20 }),
    width: 160,
    height: 90,
  };
}

/** Updates a view until it has settled, and returns the last frame. */
async function settle(ground, view, camera) {
  for (;;) {
    const frame = view.update(camera, 10);
    if (frame.settled) return frame;
    await ground.idle();
  }
}

test("the package is under 1 MB, and has the project's version", () => {
  const name = readdirSync(join(root, "dist")).find((file) => file.endsWith(".tgz"));
  assert(statSync(join(root, "dist", name)).size < 1e6);
  assert.equal(name, `stillpoint-${native(["--version"]).trim()}.tgz`);
});

test("every preset has its golden hashes, and the program's heights and water", async (t) => {
  for (const preset of presets) {
    const ground = await open(t, preset);
    const hash = ground.hash.toString(16).padStart(16, "0");
    assert.equal(hash, GOLDEN[preset]?.ground ?? JSON.parse(native(["info", preset, "--json"])).bodies[0].ground_hash);
    if (GOLDEN[preset]) assert.equal(hashOfHeights(ground.heights(goldenPlaces(ground.body))), GOLDEN[preset].heights);

    const places = goldenPlaces(ground.body, 3000);
    const [heights, waters] = [ground.heights(places), ground.waters(places)];
    const table = native(["height", preset, "--points", "-", "--water"], pointList(places, ground.body.flat));
    const [header, ...rows] = table
      .trim()
      .split("\n")
      .map((row) => row.split(","));
    assert.equal(rows.length, heights.length);
    rows.forEach((row, k) => {
      near(heights[k], Number(row[header.indexOf("height")]), 1e-6);
      const level = row[header.indexOf("water")];
      if (level === "") assert.equal(waters.kind[k], 0);
      else near(waters.level[k], Number(level), 1e-6);
    });
    assert.equal(ground.height(places[2], places[3]), heights[1]);
  }
});

test("rocks and plants have the ids that they have natively", async (t) => {
  // The body's index is part of an id, in bits that a 32-bit size would lose.
  const text = `format = 1\n[[body]]\npreset = "moon"\nname = "a"\n[[body]]\npreset = "earthlike"\nname = "b"`;
  const ground = await open(t, text, { body: "b" });
  writeFileSync(join(project, "two.toml"), text);
  const csv = join(project, "boulders.csv");
  native([
    "export",
    "boulders",
    join(project, "two.toml"),
    "--body",
    "b",
    "--center",
    "42.566,-60.49",
    "--min-diameter",
    "0.5",
    "--extent",
    "200",
    "-o",
    csv,
  ]);
  const listed = readFileSync(csv, "utf8");
  const { id, kind } = ground.scatter(42.566, -60.49, 90);
  const rocks = id.filter((_, k) => kind[k] === 0);
  assert(rocks.length > 0 && rocks.some((one) => listed.includes(String(one))));
  assert(ground.scatter(42.566, -60.49, 90, 10).count < id.length);
});

test("the queries agree with each other", async (t) => {
  const ground = await open(t, "terra");
  const { lat, lon } = ground.viewpoints.find(({ name }) => name === "landing");
  const rotation = ground.rotation(lat, lon, { heading: 30, pitch: -10 });
  near(ground.attitude(lat, lon, rotation).heading, 30, 1e-9);
  const [above, below] = [ground.position(lat, lon, 100), ground.position(lat, lon)];
  const down = below.map((value, k) => value - above[k]);
  const hit = ground.cast(above, down);
  near(hit.distance, 100, 0.01);
  near(hit.height, ground.height(lat, lon), 0.01);
  assert.equal(ground.cast(above, down, { range: 50 }), null);
  assert.deepEqual([...ground.casts(above, [...down, ...above]).distance], [hit.distance, Infinity]);
  near(Math.hypot(...ground.normal(lat, lon)), 1, 1e-9);
  assert.equal(typeof ground.surface(lat, lon).type, "string");

  const { points } = ground.rivers({ lat, lon, extent: 2000 }).reduce((a, b) => (a.catchment > b.catchment ? a : b));
  assert.notEqual(ground.water(points[3], points[4]), null);
  assert.equal(waterKinds[ground.waters([lat, lon]).kind[0]], "none");
  const mesh = ground.collisionMesh({ lat, lon, extent: 16 }, 1);
  assert.equal(mesh.vertices.length, 3 * mesh.columns * mesh.rows);
  near(ground.locate(mesh.origin).height, ground.height(lat, lon), 1e-3);
  const pager = ground.colliders();
  const [first] = pager.update([{ position: below, radius: 5 }]).added;
  assert.equal(pager.collider(first).mesh.indices.length, 6 * 32 * 32);
  assert(pager.update([]).dropped.includes(first));
  assert.throws(() => pager.collider(first), NotFoundError);
});

test("workers build the patches that this thread would, through edits and undos", async (t) => {
  const text = `${await presetText("flat")}\n[[body.layer]]\nkind = "flatten"\nat = [20, 20]\nradius = 9\nheight = 0`;
  const results = [];
  for (const workers of [0, 3]) {
    const ground = await open(t, text, { workers });
    const view = ground.view({ scatterRange: 1, morphSeconds: 0 });
    const camera = cameraAt(ground, 0, 0, 30);
    const snapshots = [];
    const snap = async () => {
      const { draws, scatter } = await settle(ground, view, camera);
      const close = draws
        .slice(0, 12)
        .map(({ mesh, tile }) => [view.mesh(mesh).high, view.mesh(mesh).low, view.tile(tile.tile).color]);
      snapshots.push({ close, scatter: scatter.map(({ instances }) => instances.length) });
    };
    await snap();
    const pad = ground.flatten({ path: [[0, 40, ground.height(0, 40) - 4]], radius: 15, surface: "sand" });
    ground.brush({ at: [0, 15], radius: 8, amount: 2, smooth: 0.5, surface: "snow" });
    ground.clear({ at: [0, 60], radius: 30 });
    await snap();
    // These come while jobs for the earlier grounds are still running.
    for (let k = 0; k < 6; k++) {
      const edit = ground.flatten({
        path: [
          [5 * k, 30],
          [5 * k, 60, 0],
        ],
        radius: 2,
      });
      view.update(camera, 0.1);
      ground.undo(edit);
    }
    ground.undo(pad);
    ground.undo(ground.edits()[0]);
    await snap();
    assert.notDeepEqual(snapshots[0], snapshots[1]);
    results.push(snapshots);
  }
  assert.deepEqual(results[1], results[0]);
});

test("a world's own materials, signals and models are listed, and brushes give the native ground", async (t) => {
  const text = `format = 1
    material = [{ name = "ice", color = "#c0e0ff", friction = 0.05, texture = "ice.png" }]
    [[body]]
    radius = 1e6
    scatter = [{ model = "tree.glb" }]
    layer = [{ name = "ore", wavelength = 90 }, { kind = "landform", at = [1, 2], profile = [[0, 90], [900, 0]] }`;
  const ground = await open(t, `${text}]`);
  assert.equal(ground.signal("height", 1, 2), ground.height(1, 2));
  assert.deepEqual(ground.scatterRules[0].models, ["tree.glb"]);
  const { added } = ground.brush({ at: [1, 2], radius: 3, amount: 1, smooth: 0.5, surface: "ice" });
  assert(added[6] > 5);
  assert.equal(ground.surface(1, 2).type, "ice");
  const stroke = `{ kind = "brush", at = [1, 2], radius = 3, amount = 1, smooth = 0.5, surface = "ice" }`;
  const file = join(project, "dug.toml");
  writeFileSync(file, `${text.replace(', texture = "ice.png"', "").replace(/scatter.*/, "")}, ${stroke}]`);
  assert.equal(native(["height", file, "--at", "1,2"]).trim(), ground.height(1, 2).toFixed(6));
  const { id, position, count } = ground.scatter(1.1, 2, 40);
  const { lat, lon } = ground.locate(position.subarray(0, 3));
  ground.clear({ at: [lat, lon], instance: id[0] });
  assert.equal(ground.scatter(1.1, 2, 40).count, count - 1);
});

test("a long flight reaches a level use of memory, and freeing returns all of it", async () => {
  const fly = async (stops) => {
    const ground = await openGround("earthlike", { workers: 2 });
    const scenery = ground.scenery({ memoryBudget: 2 ** 24 });
    const used = [];
    for (let step = 0; step < stops; step++) {
      scenery.update(cameraAt(ground, 42.5, -60.7 + 0.004 * step, 40), { sun: [1, 0, 1], time: step }, 0.3);
      await ground.idle();
      used.push(memoryInUse());
    }
    // Jobs are still running when the ground is freed.
    scenery.update(cameraAt(ground, 0, 0, 1e5), { sun: [1, 0, 1], time: 0 }, 0.3);
    ground.free();
    assert.throws(() => scenery.update(cameraAt(ground, 0, 0, 1)), /freed/);
    return used;
  };
  // The first flight builds the models of rocks and plants, which are kept.
  await fly(25);
  const before = memoryInUse();
  const used = await fly(400);
  assert(
    Math.max(...used.slice(300)) < 1.15 * Math.max(...used.slice(50, 150)),
    `${used.filter((_, k) => k % 25 === 0)}`,
  );
  assert.equal(memoryInUse(), before);
});

test("bad input gets a clear error, and the module goes on working", async (t) => {
  await assert.rejects(openGround("format = 1\n[[body]]\nradius = 1e6\nsea_levl = 3"), {
    name: "StillpointError",
    line: 4,
    message: /did you mean 'sea_level'/,
  });
  await assert.rejects(openGround("format = 1\n\n[[body"), { line: 3 });
  await assert.rejects(openGround(`format = 1\nx = ${"[".repeat(100000)}`), StillpointError);
  await assert.rejects(
    openGround("format = 1\n[[body]]\nradius = 1e6\nlayer = [{ kind = 'elevation', file = 'a.elev' }]"),
    /no elevation layers/,
  );
  await assert.rejects(openGround("mars"), /the presets are/);
  await assert.rejects(openGround("home.toml"), /give its text/);
  await assert.rejects(openGround("moon", { sead: 1 }), /no option "sead"/);
  const ground = await open(t, `\ufeff${(await presetText("moon")).replaceAll("\n", "\r\n")}`);
  assert.equal(ground.hash.toString(16), GOLDEN.moon.ground);
  const before = memoryInUse();
  // An exception that left WebAssembly would lose a little of its stack each time.
  for (let k = 0; k < 50000; k++) assert.throws(() => ground.height(91, 0), StillpointError);
  assert.equal(memoryInUse(), before);
  assert.throws(() => ground.height("46.5", 8), /the latitude is "46.5": give a number/);
  assert.throws(() => ground.heights([1, 2, 3]), /has 3 numbers/);
  assert.throws(
    () =>
      ground.heights([
        [1, 2],
        [3, 4],
      ]),
    /flat array/,
  );
  assert.throws(() => ground.heights([1, 2], [3, 4]), /give one array/);
  ground.flatten({ path: [[1, 2]], radius: 9, color: "#ff0080" });
  near(ground.surface(1, 2).color[2], 0.5, 0.01);
  assert.throws(() => ground.position(0, 0, 0, "floor"), /give one of surface/);
  assert.throws(() => ground.locate([NaN, 0, 0]), StillpointError);
  assert.throws(() => ground.undo(7), NotFoundError);
  assert.throws(() => ground.scatter(0, 0, 1e6), /past the limit/);
  assert.throws(() => ground.view({ pixelError: 0 }), /pixel error/);
  assert.equal(ground.heights([]).length, 0);
});

test("the manual's examples for Node run and end by themselves, and all of its examples fit the types", () => {
  const blocks = pages
    .filter(({ name }) => /^(README|docs\/javascript)\.md$/.test(name))
    .flatMap((page) => page.blocks)
    .filter(({ language }) => language === "js");
  const forNode = blocks.filter(({ text }) => text.includes('from "stillpoint";'));
  assert(forNode.length >= 2);
  for (const { text } of forNode)
    execFileSync("node", ["--input-type=module"], { input: text, cwd: project, timeout: 60000 });

  // A block with no import continues the one before it.
  const programs = blocks.reduce(
    (all, { text }) => (text.startsWith("import") ? [...all, text] : [...all.slice(0, -1), all.at(-1) + text]),
    [],
  );
  programs.push(
    `import { openGround } from "stillpoint";\n// @ts-expect-error\n(await openGround("moon")).height("1", 2);`,
  );
  const files = programs.map((text, k) => (writeFileSync(join(project, `typed${k}.ts`), text), `typed${k}.ts`));
  const options = "--noEmit --strict --target es2022 --module nodenext --lib es2022,dom".split(" ");
  execFileSync(join(root, "node_modules/.bin/tsc"), [...options, ...files], { cwd: project, stdio: "inherit" });
});
