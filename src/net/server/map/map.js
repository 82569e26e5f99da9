// The live map: signing in, following the server, and keeping the view in the URL.

import { ask, askForList, Unauthorized } from "./api.js";
import { Chart } from "./chart.js";
import { counted, element, fillList, textIn } from "./panel.js";

/** @typedef {import("./api.js").At} At */
/** @typedef {import("./api.js").Thing} Thing */

const POLL_MILLISECONDS = 500;
const LIST_MILLISECONDS = 2000;
/** All tiles are drawn again no more often than this. */
const REDRAW_MILLISECONDS = 5000;
const MOST_OBJECTS = 500;
const MOST_PADS = 500;
const MOST_FOUND = 20;

const bodies = /** @type {HTMLSelectElement} */ (element("bodies"));
const words = /** @type {HTMLInputElement} */ (element("words"));

/** @param {unknown} error */
const messageOf = (error) => /** @type {Error} */ (error).message;

/** All that is shown of one world. */
class View {
  /** @type {import("./api.js").Player[]} */
  players = [];
  followed = "";
  padsGround = "";
  redrawn = -Infinity;
  listed = -Infinity;
  isListing = false;
  isClosed = false;

  /** @param {import("./api.js").World} world @param {import("./api.js").News} news */
  constructor(world, news) {
    this.world = world;
    this.name = news.world;
    document.title = element("title").textContent = world.name;
    bodies.replaceChildren(...world.bodies.map(({ name }) => textIn("option", name)));
    bodies.hidden = world.bodies.length < 2;
    element("world").hidden = false;
    const hash = location.hash;
    this.chart = this.makeChart(0, news.ground);
    this.readUrl(hash);
  }

  close() {
    this.isClosed = true;
    this.chart.map.remove();
    for (const id of ["players", "pads", "found", "bodies", "objects", "pointer"]) element(id).replaceChildren();
    document.title = element("title").textContent = "Stillpoint";
    element("world").hidden = true;
    words.value = "";
  }

  /** @param {number} index @param {string} ground */
  makeChart(index, ground) {
    const chart = new Chart(this.world.bodies[index], index, ground);
    bodies.selectedIndex = index;
    chart.map.on("mousemove", ({ latlng }) => (element("pointer").textContent = chart.describe(chart.at(latlng))));
    chart.map.on("dragstart", () => this.follow(""));
    chart.map.on("moveend", () => {
      if (!this.followed) this.listed = -Infinity;
      this.writeUrl();
    });
    return chart;
  }

  /** @param {number} index */
  chooseBody(index) {
    if (this.chart.index === index) return;
    this.chart.map.remove();
    this.chart = this.makeChart(index, this.chart.ground);
    this.listed = -Infinity;
    this.writeUrl();
  }

  /** @param {string | null | undefined} name */
  bodyNamed(name) {
    return Math.max(
      this.world.bodies.findIndex((body) => body.name === name),
      0,
    );
  }

  writeUrl() {
    const { body, map } = this.chart;
    const at = this.chart.at(map.getCenter()).map((number) => number.toFixed(body.flat ? 2 : 7));
    const state = new URLSearchParams({ body: body.name, at: at.join(), zoom: String(map.getZoom()) });
    if (this.followed) state.set("follow", this.followed);
    history.replaceState(null, "", `#${String(state).replace("%2C", ",")}`);
  }

  /** @param {string} hash */
  readUrl(hash) {
    const state = new URLSearchParams(hash.slice(1));
    // The URL may be of another world.
    if (!this.world.bodies.some(({ name }) => name === state.get("body"))) return;
    this.chooseBody(this.bodyNamed(state.get("body")));
    this.followed = state.get("follow") ?? "";
    const at = this.coordinatesIn(state.get("at") ?? "");
    if (at && this.chart.contains(at))
      this.chart.map.setView(this.chart.place(at), Number(state.get("zoom")) || 0, { animate: false });
  }

  /** @param {string} text @returns {At | undefined} */
  coordinatesIn(text) {
    const numbers = text
      .trim()
      .split(/\s*[,;\s]\s*/)
      .map((word) => (word ? Number(word) : NaN));
    return numbers.length === 2 && numbers.every(Number.isFinite) ? [numbers[0], numbers[1]] : undefined;
  }

  /** @param {number} body @param {At} at @param {number} [radius] */
  goTo(body, at, radius) {
    this.follow("");
    this.chooseBody(body);
    this.chart.map.setView(this.chart.place(at), this.chart.zoomFor(radius), { animate: false });
    this.chart.pin.setLatLng(this.chart.place(at)).addTo(this.chart.map);
  }

  /** Keeps a player in the middle of the map, or none for an empty name. @param {string} name */
  follow(name) {
    const player = this.players.find((other) => other.name === name);
    this.followed = name;
    if (player) {
      this.chooseBody(player.body);
      this.chart.pin.remove();
      this.chart.map.setView(this.chart.place(player.at), this.chart.zoomFor(), { animate: false });
      this.listed = -Infinity;
    }
    this.writeUrl();
    this.showPlayers();
  }

  showPlayers() {
    const followed = this.players.find(({ name }) => name === this.followed);
    if (followed) {
      this.chooseBody(followed.body);
      this.chart.map.panTo(this.chart.place(followed.at), { animate: false });
    }
    this.chart.showPlayers(this.players, this.followed, (name) => this.follow(name));
    element("player-count").textContent = counted(this.players.length, "player", "players");
    const entries = this.players.map(({ id, name, body }) => ({
      key: id,
      name,
      detail: this.world.bodies.length > 1 ? this.world.bodies[body].name : "",
      isChosen: name === this.followed,
      choose: () => this.follow(name === this.followed ? "" : name),
    }));
    fillList("players", entries);
  }

  /** @param {import("./api.js").News} news */
  show({ ground, changed, players }) {
    const now = performance.now();
    if (ground !== this.chart.ground && (changed || now > this.redrawn + REDRAW_MILLISECONDS)) {
      if (!changed) this.redrawn = now;
      this.chart.showGround(ground, changed ?? null);
    }
    this.players = players;
    this.showPlayers();
    if (this.isListing || now < this.listed + LIST_MILLISECONDS) return;
    this.listed = now;
    this.isListing = true;
    Promise.all([this.listObjects(), this.listPads(ground)])
      .catch((error) => this.isClosed || (element("objects").textContent = messageOf(error)))
      .finally(() => (this.isListing = false));
  }

  async listObjects() {
    const chart = this.chart;
    const { at, radius } = chart.circleAround(chart.map.getBounds());
    const query = { near: at.join(), radius: radius.toFixed(2), body: chart.body.name };
    const { entries, hasMore } = await askForList("objects", query, MOST_OBJECTS);
    if (this.isClosed || chart !== this.chart) return;
    // An object that is attached to another has no place of its own.
    const placed = /** @type {Thing[]} */ (entries).flatMap(({ id, name, owner, at }) =>
      at ? [{ id, at, label: [name ?? "An object", owner].filter(Boolean).join(", of ") }] : [],
    );
    chart.showObjects(placed);
    element("objects").textContent = hasMore
      ? `The ${placed.length} objects nearest the middle are shown.`
      : `${counted(placed.length, "object", "objects")} around here`;
  }

  /** @param {string} ground */
  async listPads(ground) {
    if (ground === this.padsGround) return;
    const { entries, hasMore } = await askForList("edits", { kind: "flatten" }, MOST_PADS);
    if (this.isClosed) return;
    this.padsGround = ground;
    element("pad-count").textContent = counted(entries.length, "pad or road", "pads and roads", hasMore);
    const pads = /** @type {import("./api.js").Pad[]} */ (entries).map(
      ({ id, owner, body, at, path, radius, width }) => ({
        key: id,
        name: `${path ? "Road" : "Pad"} ${id}`,
        detail: [owner, this.world.bodies.length > 1 && body].filter(Boolean).join(", "),
        choose: () => this.goTo(this.bodyNamed(body), at ?? path?.[0] ?? [0, 0], radius ?? width),
      }),
    );
    fillList("pads", pads);
  }

  /** Goes to coordinates, or lists the players, viewpoints and objects whose names contain the text. @param {string} text */
  async search(text) {
    const say = (/** @type {string} */ message) => element("found").replaceChildren(textIn("li", message));
    element("found").replaceChildren();
    const at = this.coordinatesIn(text);
    if (at) return this.chart.contains(at) ? this.goTo(this.chart.index, at) : say("That place is not on this body.");
    if (!text) return;
    const matches = (/** @type {{name: string}} */ { name }) => name.toLowerCase().includes(text.toLowerCase());
    const found = [
      ...this.players
        .filter(matches)
        .map(({ id, name }) => ({ key: id, name, detail: "player", choose: () => this.follow(name) })),
      ...this.world.viewpoints
        .filter(matches)
        .map(({ name, body, at }) => ({ key: name, name, detail: "viewpoint", choose: () => this.goTo(body, at) })),
    ].slice(0, MOST_FOUND);
    try {
      for (const { id, name = "", body, at } of /** @type {Thing[]} */ (
        (await askForList("objects", { name: text }, MOST_FOUND)).entries
      )) {
        if (at) found.push({ key: id, name, detail: "object", choose: () => this.goTo(this.bodyNamed(body), at) });
      }
    } catch (error) {
      return say(messageOf(error));
    }
    if (this.isClosed || words.value.trim() !== text) return;
    if (found.length === 0) return say("Nothing has that name.");
    fillList("found", found);
    if (found.length === 1) found[0].choose();
  }
}

/** @type {View | undefined} */
let view;
/** Counts the sign-ins and sign-outs. An answer from before the latest is dropped. */
let session = 0;
let lastHeard = "";

/** @param {string} message */
function askForToken(message) {
  session++;
  view?.close();
  view = undefined;
  document.body.classList.remove("stale");
  element("login").hidden = false;
  element("logout").hidden = true;
  element("status").textContent = message;
}

/** @param {number} own */
async function poll(own) {
  try {
    /** @type {import("./api.js").News} */
    const news = await ask(`api/v1/players${view ? `?since=${view.chart.ground}` : ""}`);
    const world = view?.name === news.world ? undefined : await ask("api/v1/world");
    if (own !== session) return;
    if (world) {
      view?.close();
      view = new View(world, news);
      element("logout").hidden = !world.has_tokens;
    }
    view?.show(news);
    lastHeard = ` This is how it was at ${new Date().toLocaleTimeString()}.`;
    document.body.classList.remove("stale");
    element("status").textContent = news.trouble ? `The server says: ${news.trouble}.` : "";
  } catch (error) {
    if (own !== session) return;
    if (error instanceof Unauthorized)
      return askForToken(view ? "The token is no longer valid." : "This world needs a token.");
    document.body.classList.add("stale");
    element("status").textContent = messageOf(error) + (view ? lastHeard : "");
  }
  setTimeout(() => poll(own), POLL_MILLISECONDS);
}

addEventListener("hashchange", () => view?.readUrl(location.hash));
bodies.addEventListener("change", () => {
  const index = bodies.selectedIndex;
  view?.follow("");
  view?.chooseBody(index);
});
element("search").addEventListener("submit", (event) => {
  event.preventDefault();
  view?.search(words.value.trim());
});
element("login").addEventListener("submit", async (event) => {
  event.preventDefault();
  const field = /** @type {HTMLInputElement} */ (element("token"));
  try {
    // A header cannot hold every character, and no token has those that are encoded here.
    await ask("login", { method: "POST", headers: { Authorization: `Bearer ${encodeURI(field.value.trim())}` } });
    field.value = "";
    element("login").hidden = true;
    poll(++session);
  } catch (error) {
    element("status").textContent = messageOf(error);
  }
});
element("logout").addEventListener("click", async () => {
  try {
    await ask("logout", { method: "POST" });
    askForToken("You have signed out.");
    history.replaceState(null, "", location.pathname);
  } catch (error) {
    element("status").textContent = `${messageOf(error)} You are still signed in.`;
  }
});
poll(session);
