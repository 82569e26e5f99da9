// Measures heights in WebAssembly, each beside the same heights in native SSE4. The argument is the native benchmark.

import { execFileSync } from "node:child_process";
import { openGround } from "../bindings/js/src/node.js";

const SIDE = 256;

/**
 * These are the places of `host_places` in hosts.cpp.
 * @param {string} layout
 */
function placesOf(layout) {
  const places = new Float64Array(2 * SIDE * SIDE);
  for (let k = 0; k < SIDE * SIDE; k++) {
    const scattered = [((k * 0.754877666246693) % 1) * 160 - 80, ((k * 0.618033988749895) % 1) * 360 - 180];
    places.set(
      layout === "scattered" ? scattered : [44.15 + Math.floor(k / SIDE) * 1e-4, -136.05 + (k % SIDE) * 1e-4],
      2 * k,
    );
  }
  return places;
}

const rows = [];
for (const preset of ["earthlike", "moon", "terra"]) {
  const ground = await openGround(preset);
  for (const layout of ["scattered", "grid"]) {
    const places = placesOf(layout);
    // The first calls fill the caches, and let the engine's optimizing compiler finish.
    for (let round = 0; round < 3; round++) ground.heights(places);
    const start = performance.now();
    let rounds = 0;
    for (; performance.now() - start < 1000; rounds++) ground.heights(places);
    const wasm = (rounds * SIDE * SIDE * 1000) / (performance.now() - start);
    const options = [`--benchmark_filter=hosts/sse4/${preset}/${layout}`, "--benchmark_format=json"];
    const native = JSON.parse(execFileSync(process.argv[2], options, { encoding: "utf8" })).benchmarks[0]
      .items_per_second;
    rows.push({
      preset,
      layout,
      wasm: Math.round(wasm),
      sse4: Math.round(native),
      ratio: Number((wasm / native).toFixed(2)),
    });
  }
  ground.free();
}
console.table(rows);
