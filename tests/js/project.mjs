// The project outside the checkout in which scripts/check-npm has installed the package, and a static host for pages.

import assert from "node:assert/strict";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";

export const project = process.env.STILLPOINT_PROJECT;
assert(project, "run these tests with scripts/check-npm");

/** Imports a module as the project's own code would. */
export function importInProject(name) {
  const file = join(project, `import-${name.replace(/\W/g, "-")}.js`);
  writeFileSync(file, `export * from "${name}";`);
  return import(file);
}

/**
 * Serves a folder below the site's root, as the barest host would: with no special header, and no type for WebAssembly.
 * Returns the folder's URL, and a function that stops the server.
 */
export async function serveFolder(folder) {
  const types = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css" };
  const server = createServer(async (request, response) => {
    const path = new URL(request.url, "http://host").pathname.replace(/\/$/, "/index.html");
    const bytes = path.startsWith("/below/") && (await readFile(join(folder, path.slice(6))).catch(() => null));
    response.writeHead(bytes ? 200 : 404, { "Content-Type": types[extname(path)] ?? "application/octet-stream" });
    response.end(bytes || undefined);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const stop = () => server.close().closeAllConnections();
  return { url: `http://127.0.0.1:${server.address().port}/below/`, stop };
}
