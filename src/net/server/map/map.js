// The live map. Names come from strangers, so they only ever become text nodes.

/** @typedef {{name: string, flat: boolean, radius: number, finest_level: number}} Body */
/** @typedef {{id: string, name: string, body: number, at: [number, number]}} Player */

const POLL_MILLISECONDS = 500;
/** Names past this many, and those within a label's room of another, show only under the pointer. */
const MOST_LABELS = 60;
const LABEL_ROOM = { x: 70, y: 20 };

/** @param {string} id */
const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {string} tag @param {string} words */
function textIn(tag, words) {
  const made = document.createElement(tag);
  made.textContent = words;
  return made;
}

class Unauthorized extends Error {}

/** @param {string} path @param {RequestInit} [options] */
async function ask(path, options) {
  const response = await fetch(path, options);
  if (response.ok) return response.json();
  const { error } = await response.json();
  throw response.status === 401 ? new Unauthorized(error) : new Error(error);
}

/** One body's map, with its players. */
class Chart {
  /** @param {Body} body @param {number} index @param {string} ground */
  constructor(body, index, ground) {
    this.body = body;
    this.index = index;
    this.ground = ground;
    /** @type {Map<string, L.CircleMarker>} */
    this.markers = new Map();
    const bounds = body.flat ? L.latLngBounds([-256, 0], [0, 256]) : L.latLngBounds([-90, -180], [90, 180]);
    this.map = L.map("map", { crs: body.flat ? L.CRS.Simple : L.CRS.EPSG4326, maxBounds: bounds.pad(0.5) });
    this.tiles = L.tileLayer(this.tileUrl(), { bounds, noWrap: true, maxZoom: body.finest_level }).addTo(this.map);
    this.map.fitBounds(bounds);
    this.map.on("mousemove", ({ latlng }) => (element("pointer").textContent = this.describe(latlng)));
  }

  tileUrl() {
    return `map/tiles/${this.index}/{z}/{x}/{y}.png?ground=${encodeURIComponent(this.ground)}`;
  }

  /** A plane's one tile is 256 units wide. @param {[number, number]} at */
  place([first, second]) {
    const scale = 128 / this.body.radius;
    return this.body.flat ? L.latLng(second * scale - 128, first * scale + 128) : L.latLng(first, second);
  }

  /** @param {L.LatLng} place */
  describe({ lat, lng }) {
    const scale = this.body.radius / 128;
    if (!this.body.flat) return `${lat.toFixed(6)}, ${lng.toFixed(6)}`;
    return `${((lng - 128) * scale).toFixed(1)} m east, ${((lat + 128) * scale).toFixed(1)} m north`;
  }

  /** @param {string} ground @param {Player[]} players */
  show(ground, players) {
    if (ground !== this.ground) {
      this.ground = ground;
      this.tiles.setUrl(this.tileUrl());
    }
    const here = new Map(players.filter(({ body }) => body === this.index).map((player) => [player.id, player]));
    for (const [id, marker] of this.markers) {
      if (here.has(id)) continue;
      marker.remove();
      this.markers.delete(id);
    }
    const view = this.map.getBounds();
    /** @type {L.Point[]} */
    const labels = [];
    for (const { id, name, at } of here.values()) {
      const place = this.place(at);
      const style = { radius: 6, weight: 2, color: "#111a2b", fillColor: "#ffd166", fillOpacity: 1 };
      const marker = this.markers.get(id) ?? L.circleMarker(place, style).addTo(this.map);
      this.markers.set(id, marker.setLatLng(place));
      const pixel = this.map.project(place);
      const crowded = labels.some(
        ({ x, y }) => Math.abs(x - pixel.x) < LABEL_ROOM.x && Math.abs(y - pixel.y) < LABEL_ROOM.y,
      );
      const wanted = view.contains(place) && !crowded && labels.length < MOST_LABELS;
      if (wanted) labels.push(pixel);
      if (marker.getTooltip()?.options.permanent === wanted) continue;
      marker
        .unbindTooltip()
        .bindTooltip(textIn("span", name), { permanent: wanted, direction: "right", offset: [2, 0] });
    }
  }
}

/** @type {{name: string, bodies: Body[]} | undefined} */
let world;
/** @type {Chart | undefined} */
let chart;
/** @type {Player[]} */
let players = [];
let ground = "";
const bodies = /** @type {HTMLSelectElement} */ (element("bodies"));

/** @param {number} index */
function chooseBody(index) {
  if (!world || chart?.index === index) return;
  chart?.map.remove();
  chart = new Chart(world.bodies[index], index, ground);
  bodies.selectedIndex = index;
}

/** @param {string} id */
function goTo(id) {
  const player = players.find((other) => other.id === id);
  if (!player) return;
  chooseBody(player.body);
  chart?.map.setView(chart.place(player.at), Math.max(chart.body.finest_level - 3, 0), { animate: false });
}

/** @param {Player[]} next */
function listPlayers(next) {
  const same = next.length === players.length && next.every(({ id }, index) => id === players[index].id);
  players = next;
  element("status").textContent = `${players.length} ${players.length === 1 ? "player" : "players"}`;
  if (same) return;
  const items = players.map(({ id, name }) => {
    const item = document.createElement("li");
    item.appendChild(textIn("button", name)).addEventListener("click", () => goTo(id));
    return item;
  });
  element("players").replaceChildren(...items);
}

async function follow() {
  try {
    const news = await ask("api/v1/players");
    ground = news.ground;
    if (!world) {
      const told = (world = /** @type {{name: string, bodies: Body[]}} */ (await ask("api/v1/world")));
      document.title = element("title").textContent = told.name;
      bodies.replaceChildren(...told.bodies.map(({ name }) => textIn("option", name)));
      bodies.hidden = told.bodies.length < 2;
      chooseBody(0);
    }
    listPlayers(news.players);
    chart?.show(ground, players);
  } catch (error) {
    element("login").hidden = !(error instanceof Unauthorized);
    element("status").textContent =
      error instanceof Unauthorized ? "This world needs a token." : "The server is out of reach.";
    if (error instanceof Unauthorized) return;
  }
  setTimeout(follow, POLL_MILLISECONDS);
}

bodies.addEventListener("change", () => chooseBody(bodies.selectedIndex));
element("login").addEventListener("submit", async (event) => {
  event.preventDefault();
  const field = /** @type {HTMLInputElement} */ (element("token"));
  try {
    await ask("login", { method: "POST", headers: { Authorization: `Bearer ${field.value.trim()}` } });
    field.value = "";
    element("login").hidden = true;
    follow();
  } catch (error) {
    element("status").textContent =
      error instanceof Unauthorized ? "That token is unknown, or was revoked." : String(error);
  }
});
follow();
