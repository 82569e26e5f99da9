// A plain file server over a scratch folder, which also has the examples and CesiumJS.

import { once } from "node:events";
import { mkdtemp, readFile, rm, symlink, writeFile } from "node:fs/promises";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { extname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { program, run } from "./served.mjs";

const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".wasm": "application/wasm" };

export class Site {
  folder = "";
  url = "";

  /** It ends with the test. */
  static async start(test) {
    const site = new Site();
    site.folder = await mkdtemp(join(tmpdir(), "stillpoint-web-"));
    for (const name of ["examples", "node_modules"])
      await symlink(fileURLToPath(new URL(`../../${name}`, import.meta.url)), join(site.folder, name));
    const server = createServer(async (request, response) => {
      const path = new URL(request.url, site.url).pathname;
      const bytes = await readFile(join(site.folder, path)).catch(() => null);
      response.writeHead(bytes ? 200 : 404, { "Content-Type": TYPES[extname(path)] ?? "application/octet-stream" });
      response.end(bytes);
    });
    await once(server.listen(0, "127.0.0.1"), "listening");
    site.url = `http://127.0.0.1:${server.address().port}`;
    test.after(() => {
      server.close();
      server.closeAllConnections();
      return rm(site.folder, { recursive: true });
    });
    return site;
  }

  /** Runs the program in the folder, and gives what it printed. */
  async stillpoint(command) {
    return (await run(program, command.split(" "), { cwd: this.folder })).stdout;
  }

  /** What the `height` command gives for each [lat, lon]. */
  async heights(world, places) {
    await writeFile(join(this.folder, "points.csv"), `lat,lon\n${places.join("\n")}\n`);
    const rows = (await this.stillpoint(`height ${world} --points points.csv`)).trim().split("\n");
    return rows.slice(1).map((row) => Number(row.split(",")[2]));
  }
}
