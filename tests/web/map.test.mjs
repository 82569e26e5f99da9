// The live map, in the Chromium that is on the PATH.

import assert from "node:assert/strict";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { meters, shifted } from "../../examples/client.mjs";
import { listed, loadedTiles, MARKER, markerAmong, openMap, OPTIONS, pixelsBetween, signIn } from "./map_page.mjs";
import { program, run, Served, until } from "./served.mjs";

const TWO_BODIES = `format = 1
[[body]]
name = "isle"
radius = 100000
[[body]]
name = "plain"
size = 5000
[[viewpoint]]
name = "start"
at = [10, 20, 0]
`;

async function serveTwoBodies(t) {
  const served = await Served.prepare(t);
  await writeFile(join(served.folder, "w.toml"), TWO_BODIES);
  await served.serve(join(served.folder, "w.toml"));
  return served;
}

async function search(page, text) {
  await page.getByLabel("Search").fill(text);
  await page.getByLabel("Search").press("Enter");
}

/** Says whether a marker is in the middle of the map, with nothing on top of it. */
const isCentered = (page, marker) =>
  page.locator(marker).evaluate((element) => {
    const { left, top, width, height } = document.getElementById("map").getBoundingClientRect();
    return document.elementFromPoint(left + width / 2, top + height / 2) === element;
  });

test("a click on a name zooms to the ground, where the marker follows the player", OPTIONS, async (t) => {
  const served = await Served.start(t, "earthlike");
  const ada = await served.join("ada");
  const { page, faults } = await openMap(served);
  await loadedTiles(page);
  assert.equal(await page.title(), "earthlike");

  await listed(page, "ada").click();
  const tiles = await loadedTiles(page, 15);
  const degrees = 180 / 2 ** tiles[0].level;
  const [lat, lon] = [42.56601, -60.49091]; // The preset's first viewpoint.
  const start = await markerAmong(page, tiles);
  assert(pixelsBetween(start, [(180 + lon) / degrees, (90 - lat) / degrees]) < 2);

  // Along the planet's axis is north and up, so clear of the ground.
  ada.move({ ...ada.pose, position: shifted(ada.pose.position, [0, 0, 30]) });
  await until(
    "the marker has gone north",
    async () => 256 * (start[1] - (await markerAmong(page, await loadedTiles(page)))[1]) > 5,
  );
  await until("the map has followed", () => isCentered(page, `${MARKER}.chosen`));
  await page.reload();
  await until("the URL has kept the view", () => isCentered(page, `${MARKER}.chosen`));
  assert.equal((await loadedTiles(page))[0].level, tiles[0].level);
  ada.close();
  await page.locator(MARKER).waitFor({ state: "detached" });
  assert.equal(await listed(page, "ada").count(), 0);
  assert.deepEqual(faults, []);
});

test("a name is only ever text", OPTIONS, async (t) => {
  const name = "<img src=x onerror=alert(1)>";
  const served = await Served.start(t, "flat");
  await served.join(name);
  const { page, faults } = await openMap(served);
  assert.equal(await page.locator("#players li").textContent(), name);
  assert.equal(await page.locator(".leaflet-tooltip").textContent(), name);
  assert.equal(await page.locator("img:not(.leaflet-tile img)").count(), 0);
  assert.deepEqual(faults, []);
});

test("with tokens, the map asks for one, and opens only for a good one", OPTIONS, async (t) => {
  const served = await Served.start(t, "flat", { withToken: true });
  await served.join("");
  const { page, faults } = await openMap(served);
  await page.getByText("This world needs a token.").waitFor();
  await signIn(page, "wrong “token”");
  await page.getByText("That token is unknown").waitFor();
  assert.equal(await page.locator(".leaflet-tile, #players li").count(), 0);

  await signIn(page, served.token);
  await listed(page, "ada").waitFor();
  await loadedTiles(page);
  assert(await page.getByLabel("Token").isHidden());
  assert.equal(await page.evaluate(() => document.cookie), "", "a script can read the cookie");
  await page.reload();
  await listed(page, "ada").waitFor();

  await page.getByRole("button", { name: "Sign out" }).click();
  await page.getByText("You have signed out.").waitFor();
  await page.reload();
  await signIn(page, served.token);
  await loadedTiles(page);
  await run(program, ["token", "revoke", "ada", ...served.store]);
  await page.getByText("The token is no longer valid.").waitFor();
  assert.equal(await page.locator(".leaflet-tile, #players li, path").count(), 0);
  assert.equal(await page.title(), "Stillpoint");
  // The browser itself logs each refusal.
  assert.deepEqual(
    faults.filter((fault) => !fault.includes("status of 401")),
    [],
  );
});

test("on a plane, a marker is where its player is", OPTIONS, async (t) => {
  const size = 300_000;
  const served = await Served.start(t, "flat");
  const ada = await served.join("ada");
  const [east, north] = meters(ada.pose.position);
  const { page, faults } = await openMap(served);
  await listed(page, "ada").click();
  const tiles = await loadedTiles(page, 8);
  const across = 2 ** tiles[0].level;
  const expected = [(0.5 + east / size) * across, (0.5 - north / size) * across];
  assert(pixelsBetween(await markerAmong(page, tiles), expected) < 2);

  await page.locator(MARKER).hover();
  const [, shownEast, shownNorth] = /^(\S+) m east, (\S+) m north$/.exec(await page.locator("#pointer").textContent());
  assert(Math.hypot(shownEast - east, shownNorth - north) < (3 * size) / across / 256);
  assert.deepEqual(faults, []);
});

test("it finds objects, pads and places on any body", OPTIONS, async (t) => {
  const served = await serveTwoBodies(t);
  await served.join("ada");
  await served.post("objects", { name: "<b>Old Mill</b>", body: "plain", at: [700, -300, 1] });
  await served.post("edits", { at: [-30, 100], radius: 20 });
  await served.post("edits", { kind: "brush", at: [-30, 101], radius: 2, amount: 1 });
  const { page, faults } = await openMap(served);
  assert.equal(await page.locator("#players small").textContent(), "isle");

  await search(page, "mill");
  await until("the object is shown", () => isCentered(page, "path.object"));
  assert.match(page.url(), /body=plain&at=700\.00,-300\.00/);
  await page.locator("path.object").hover();
  assert.equal(await page.locator(".leaflet-tooltip").textContent(), "<b>Old Mill</b>");

  await page.getByText("1 pad or road").click();
  await page.getByRole("button", { name: /^Pad / }).click();
  assert.match(page.url(), /body=isle&at=-30\.0000000,100\.0000000/);
  await search(page, "12.5, -7");
  assert.match(page.url(), /at=12\.5000000,-7\.0000000/);
  await search(page, "95, 0");
  await page.getByText("not on this body").waitFor();
  assert.deepEqual(faults, []);
});

test("an edit loads only its own tiles again, without a gap, and a failed tile is retried", OPTIONS, async (t) => {
  const served = await serveTwoBodies(t);
  const { page } = await openMap(served, `${served.url}/#body=isle&at=10,20&zoom=9`);
  const tiles = await loadedTiles(page, 9);
  const asked = [];
  await page.route("**/map/tiles/**", (route) =>
    asked.push(route.request().url()) === 1 ? route.abort() : route.continue(),
  );
  await served.post("edits", { at: [-30, 100], radius: 20 });
  await page.getByText("1 pad or road").waitFor();
  assert.deepEqual(asked, []);

  await served.post("edits", { at: [10, 20], radius: 20, height: 9 });
  await until("the tile has been asked for again", async () => {
    assert.equal(await page.locator(".leaflet-tile img").count(), tiles.length);
    return asked.length > 1 && (await page.locator(`img[src$="${asked[0].split("/tiles/")[1]}"]`).count());
  });
  assert(new Set(asked).size < tiles.length);
});

test("it shows that a server hangs, and follows a restart with another world", OPTIONS, async (t) => {
  const served = await Served.start(t, "flat");
  const { page } = await openMap(served);
  await loadedTiles(page);
  served.process.signal("SIGSTOP");
  await page.getByText("The server is out of reach. This is how it was at").waitFor();
  await served.process.kill();

  await writeFile(join(served.folder, "other.toml"), TWO_BODIES);
  served.store = ["--db", join(served.folder, "other.db")];
  await served.serve(join(served.folder, "other.toml"), "--listen", new URL(served.url).host);
  await page.getByRole("heading", { name: "other" }).waitFor();
  assert.equal((await loadedTiles(page)).length, 2);
  assert.equal(await page.locator("#status").textContent(), "");
});

test("on a phone with a dozen players, the one that was tapped is in plain sight", OPTIONS, async (t) => {
  const served = await serveTwoBodies(t);
  for (let k = 10; k < 22; k++) await served.join(`player ${k}`);
  const { page, faults } = await openMap(served, served.url, {
    viewport: { width: 360, height: 640 },
    hasTouch: true,
    isMobile: true,
  });
  await listed(page, "player 21").tap();
  await until("the player is in the middle", () => isCentered(page, `${MARKER}.chosen`));
  assert.deepEqual(faults, []);
});
