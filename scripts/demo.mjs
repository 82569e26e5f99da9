// Bundles the demo into dist/site. With `--serve PORT`, it then serves that folder on this machine's loopback interface.

import { cp, rm } from "node:fs/promises";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { context } from "esbuild";

const { values } = parseArgs({ options: { serve: { type: "string" } } });
process.chdir(fileURLToPath(new URL("../bindings/js", import.meta.url)));
const site = "../../dist/site";

await rm(site, { recursive: true, force: true });
const bundler = await context({
  entryPoints: { main: "demo/main.js", worker: "src/worker.js" },
  absWorkingDir: process.cwd(),
  outdir: site,
  bundle: true,
  minify: true,
  format: "esm",
  target: "es2022",
});
await bundler.rebuild();
for (const file of ["demo/index.html", "demo/demo.css", "demo/start.js", "src/core.wasm"])
  await cp(file, `${site}/${file.split("/")[1]}`);
await cp("../../node_modules/three/LICENSE", `${site}/licenses/three.txt`);

if (values.serve === undefined) {
  await bundler.dispose();
} else {
  const { port } = await bundler.serve({ servedir: site, host: "127.0.0.1", port: Number(values.serve) });
  console.log(`The demo is at http://127.0.0.1:${port}/. Press Ctrl-C to stop.`);
}
