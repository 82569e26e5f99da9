// The exports before outside judges: Khronos's validator, and CesiumJS's reader of terrain.

import assert from "node:assert/strict";
import { readFile, readdir, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { Cartesian3, Cartographic, CesiumTerrainProvider, Ellipsoid, Matrix3, sampleTerrain } from "cesium";
import validator from "gltf-validator";
import { Served } from "./served.mjs";
import { Site } from "./site.mjs";

/** Gives the file's JSON and its binary chunk. */
async function validGlb(path) {
  const bytes = await readFile(path);
  const { issues } = await validator.validateBytes(new Uint8Array(bytes));
  assert.deepEqual(
    issues.messages.filter((message) => message.severity <= 1),
    [],
    path,
  );
  const length = bytes.readUInt32LE(12);
  return { json: JSON.parse(bytes.subarray(20, 20 + length)), binary: bytes.subarray(28 + length) };
}

/** Of the first node, z-up. */
function pointsOf({ json, binary }) {
  const accessor = json.accessors[json.meshes[0].primitives[0].attributes.POSITION];
  const start = json.bufferViews[accessor.bufferView].byteOffset ?? 0;
  return Array.from({ length: accessor.count }, (_, k) => {
    const [x, y, z] = json.nodes[0].translation.map(
      (part, axis) => part + binary.readFloatLE(start + 12 * k + 4 * axis),
    );
    return new Cartesian3(x, -z, y);
  });
}

/** Evenly, and on no grid. */
function placesIn([west, south, east, north], count) {
  return Array.from({ length: count }, (_, k) => [
    south + (north - south) * (((k + 1) * 0.7548776662) % 1),
    west + (east - west) * (((k + 1) * 0.569840291) % 1),
  ]);
}

/** Holds `sampleTerrain` to a `share` of the error that Cesium takes the level to have. */
async function checkTerrain(context, site, world, url, radius, level, places, share = 1) {
  const ellipsoid = radius ? new Ellipsoid(radius, radius, radius) : Ellipsoid.WGS84;
  const provider = await CesiumTerrainProvider.fromUrl(url, { requestVertexNormals: true, ellipsoid });
  assert(provider.hasVertexNormals);
  const found = await sampleTerrain(
    provider,
    level,
    places.map(([lat, lon]) => Cartographic.fromDegrees(((lon + 540) % 360) - 180, lat)),
    true,
  );
  const heights = await site.heights(world, places);
  assert(found.every(({ height }) => Number.isFinite(height)));
  const errors = found.map(({ height }, k) => Math.abs(height - heights[k])).sort((a, b) => b - a);
  const worst = errors[0];
  const allowed = share * provider.getLevelMaximumGeometricError(level);
  const over = errors.filter((error) => error > allowed).length;
  context.diagnostic(`${world}, level ${level}: ${over} of ${errors.length} over ${allowed} m; at worst ${errors[0]}`);
  assert(worst <= allowed, `${world} is off by ${worst} m at level ${level}, whose error is ${allowed} m`);
  assert(Math.max(...heights) - Math.min(...heights) > 4 * allowed, "the ground is too level to tell");
}

test("a region's model is valid glTF, with its scatter too", async (context) => {
  const site = await Site.start(context);
  await site.stillpoint("export gltf earthlike --center 42.5,-60.7 --extent 300 --resolution 1 -o bare.glb");
  const bare = await validGlb(join(site.folder, "bare.glb"));
  assert.deepEqual(Object.keys(bare.json.meshes[0].primitives[0].attributes).sort(), ["COLOR_0", "NORMAL", "POSITION"]);

  const rules = ["rock", "conifer", "broadleaf", "bush"].map((kind) => `{ kind = "${kind}", on = "soil" }`);
  await writeFile(join(site.folder, "w.toml"), `format = 1\n[[body]]\nsize = 1000\nscatter = [${rules}]\n`);
  await site.stillpoint("export gltf w.toml --bbox -50,-50,50,50 --resolution 1 --scatter -o strewn.glb");
  const { json } = await validGlb(join(site.folder, "strewn.glb"));
  assert.equal(new Set(json.nodes.map((node) => node.name)).size, 5);
  for (const { translation } of json.nodes)
    assert(translation.every((part, axis) => Math.abs(part) <= (axis === 1 ? 0.001 : 50)));
});

test("each of a tileset's files is valid, and inside the boxes above it", async (context) => {
  const site = await Site.start(context);
  await site.stillpoint("export 3dtiles moon --center -35.26,45 --extent 12000 --max-level 8 -o corner");
  await site.stillpoint("export 3dtiles flat --bbox 10,10,11,9000 --max-level 11 -o strip");
  await site.stillpoint("export 3dtiles flat --max-level 1 -o plane");
  for (const name of ["corner", "strip", "plane"]) {
    const seen = [];
    const visit = async (tile, folder, above) => {
      assert(above.every(({ geometricError }) => tile.geometricError <= geometricError));
      const chain = [...above, tile];
      const path = tile.content && join(folder, tile.content.uri);
      if (path) seen.push(path);
      if (path?.endsWith(".json")) await visit(JSON.parse(await readFile(path)).root, dirname(path), chain);
      if (path?.endsWith(".glb")) {
        const points = pointsOf(await validGlb(path));
        assert.equal(tile.geometricError === 0, tile.children === undefined);
        for (const { box } of chain.map((holder) => holder.boundingVolume)) {
          const [center, inverse] = [Cartesian3.unpack(box), Matrix3.inverse(Matrix3.unpack(box, 3), new Matrix3())];
          const own = new Cartesian3();
          for (const point of points) {
            Cartesian3.abs(Matrix3.multiplyByVector(inverse, Cartesian3.subtract(point, center, own), own), own);
            if (Cartesian3.maximumComponent(own) > 1) assert.fail(`${path} is outside a box`);
          }
        }
      }
      for (const child of tile.children ?? []) await visit(child, folder, chain);
    };
    const folder = join(site.folder, name);
    const { asset, root } = JSON.parse(await readFile(join(folder, "tileset.json")));
    assert.deepEqual([asset.version, root.refine], ["1.1", "REPLACE"]);
    await visit(root, folder, []);
    const files = (await readdir(folder, { recursive: true })).filter((file) => /\d\.(glb|json)$/.test(file));
    assert.deepEqual(seen.sort(), files.map((file) => join(folder, file)).sort());
    assert.equal(
      files.some((file) => file.endsWith(".json")),
      name === "strip",
    );
  }
});

test("sampleTerrain agrees with height, within the tile's error", async (context) => {
  const site = await Site.start(context);
  const hills =
    'format = 1\n[[body]]\nshape = "wgs84"\nlayer = [{ kind = "ridged", wavelength = 9000, amplitude = 900 }]\n';
  await writeFile(join(site.folder, "hills.toml"), hills);
  for (const [world, radius, level, box] of [
    ["hills.toml", undefined, 13, [170.1, -43.63, 170.16, -43.57]],
    ["hills.toml", undefined, 11, [179.9, -17.1, 180.1, -16.9]],
    ["earthlike", 6371000, 12, [-60.75, 42.45, -60.65, 42.55]],
    ["moon", 1737400, 7, [20, -88.5, 25, -85]],
  ]) {
    await site.stillpoint(`export terrain ${world} --bbox ${box} --max-level ${level} -o tiles/terrain --force`);
    const url = `${site.url}/tiles/terrain`;
    await checkTerrain(context, site, world, url, radius, level, placesIn(box, 500));
    // At its samples, a tile has the stated error without exception: a quarter, and what 15 bits round away.
    const step = 180 / 64 / 2 ** level;
    const samples = placesIn(box, 500).map((place) => place.map((degrees) => Math.round(degrees / step) * step));
    const inside = samples.filter(([lat, lon]) => lon > box[0] && lat > box[1] && lon < box[2] && lat < box[3]);
    await checkTerrain(context, site, world, url, radius, level, inside, 0.26);
  }
});

test("the server gives terrain anywhere, down to centimeters", async (context) => {
  const site = await Site.start(context);
  const served = await Served.start(context, "earthlike");
  const url = `${served.url}/terrain`;
  await checkTerrain(context, site, "earthlike", url, 6371000, 9, placesIn([-180, -90, 180, 90], 40));
  await checkTerrain(context, site, "earthlike", url, 6371000, 20, placesIn([-60.7, 42.5, -60.6995, 42.5005], 100));
  for (const path of [
    "0/2/0.terrain",
    "24/0/0.terrain",
    "1/0/-1.terrain",
    "0/0/0.terrain/",
    "0/0.terrain",
    "layer.json?body=none",
  ])
    assert.equal((await fetch(`${url}/${path}`)).status, 404, path);
});
