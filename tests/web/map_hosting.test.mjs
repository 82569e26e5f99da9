// The live map over TLS, behind nginx, and on a cluster.

import assert from "node:assert/strict";
import { once } from "node:events";
import { writeFile } from "node:fs/promises";
import { createServer } from "node:net";
import { join } from "node:path";
import { test } from "node:test";
import { listed, loadedTiles, openMap, OPTIONS, signIn } from "./map_page.mjs";
import { run, Served, until } from "./served.mjs";

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

async function makeCertificate(served) {
  const [certificate, key] = ["certificate.pem", "key.pem"].map((name) => join(served.folder, name));
  const words = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=127.0.0.1".split(" ");
  await run("openssl", [...words, "-out", certificate, "-keyout", key]);
  return { certificate, key };
}

/** Serves some servers under https://127.0.0.1:PORT/game/, and takes them in turn. */
async function startProxy(served, port, urls) {
  const { certificate, key } = await makeCertificate(served);
  const folders = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map((name) => `${name}_temp_path .;`);
  await writeFile(
    join(served.folder, "nginx.conf"),
    `daemon off; master_process off; pid nginx.pid; error_log stderr notice; events {}
    http {
      access_log off; ${folders.join(" ")}
      upstream world { ${urls.map((url) => `server ${new URL(url).host};`).join(" ")} }
      server {
        listen 127.0.0.1:${port} ssl; ssl_certificate ${certificate}; ssl_certificate_key ${key};
        location /game/ { proxy_pass http://world/; proxy_set_header Host $http_host; }
      }
    }`,
  );
  const proxy = served.launchOther(
    process.env.STILLPOINT_NGINX,
    "-e",
    "stderr",
    "-p",
    served.folder,
    "-c",
    "nginx.conf",
  );
  await until("nginx has started", () => {
    assert(proxy.running, proxy.output);
    return proxy.output.includes("getrlimit");
  });
}

async function openSignedIn(served, url) {
  const { page, faults } = await openMap(served, url, { ignoreHTTPSErrors: true });
  await signIn(page, served.token);
  await loadedTiles(page);
  assert.deepEqual(
    (await page.context().cookies()).map(({ secure }) => secure),
    [true],
  );
  return { page, faults };
}

test("over TLS, it signs in and out", OPTIONS, async (t) => {
  const served = await Served.prepare(t);
  const { certificate, key } = await makeCertificate(served);
  await served.addToken();
  await served.serve("flat", "--tls-cert", certificate, "--tls-key", key);
  const { page } = await openSignedIn(served, served.url);
  await page.getByRole("button", { name: "Sign out" }).click();
  await page.getByText("You have signed out.").waitFor();
  assert.deepEqual(await page.context().cookies(), []);
});

test("under a proxy's path it works, and says so plainly when the server is down", OPTIONS, async (t) => {
  const served = await Served.prepare(t);
  const port = await freePort();
  const url = `https://127.0.0.1:${port}/game/`;
  await served.addToken();
  await served.serve("flat", "--public-url", url);
  await startProxy(served, port, [served.url]);
  await served.join("");
  const { page, faults } = await openSignedIn(served, url);
  await listed(page, "ada").waitFor();
  assert.deepEqual(
    faults.filter((fault) => !fault.includes("status of 401")),
    [],
  );
  await served.process.kill();
  await page.getByText("The server is out of reach (502).").waitFor();
  assert.deepEqual(
    faults.filter((fault) => /Error/.test(fault)),
    [],
  );
});

test(
  "on a cluster, any node serves the same map, and it outlives a node",
  { ...OPTIONS, skip: !process.env.STILLPOINT_NATS },
  async (t) => {
    const served = await Served.prepare(t);
    const [port, natsPort] = [await freePort(), await freePort()];
    const url = `https://127.0.0.1:${port}/game/`;
    const nats = served.launchOther(
      process.env.STILLPOINT_NATS,
      "-js",
      "-sd",
      served.folder,
      "-a",
      "127.0.0.1",
      "-p",
      String(natsPort),
    );
    await until("NATS has started", () => nats.output.includes("Server is ready"));
    served.store = ["--nats", `nats://127.0.0.1:${natsPort}`, "--replicas", "1"];
    await served.addToken();
    const first = await served.serve("flat", "--public-url", url);
    const urls = [served.url];
    await served.post("edits", { at: [0, 0], radius: 20, height: 3 });
    await served.serve("flat", "--public-url", url);
    await startProxy(served, port, [...urls, served.url]);
    await served.join("");
    for (const at of [
      [-9e4, -9e4, 1],
      [9e4, -9e4, 1],
      [9e4, 9e4, 1],
    ])
      await served.post("objects", { at });

    const { page } = await openSignedIn(served, url);
    await listed(page, "ada").waitFor();
    await page.getByText("3 objects around here").waitFor();
    const grounds = new Set();
    for (let k = 0; k < 4; k++)
      grounds.add(await page.evaluate(async () => (await (await fetch("api/v1/players")).json()).ground));
    assert.equal(grounds.size, 1);
    first.signal("SIGTERM");
    await until("the node has left", () => !first.running);
    await served.post("objects", { at: [0, 0, 9] });
    await page.getByText("4 objects around here").waitFor();
  },
);
