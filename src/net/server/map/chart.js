// One body's map, with its players and objects.

import { textIn } from "./panel.js";
import { Tiles } from "./tiles.js";

/** @typedef {import("./api.js").At} At */

/** Names past this many, and those within a label's room of another, show only under the pointer. */
const MOST_LABELS = 60;
const LABEL_ROOM = { x: 70, y: 20 };
const RADIANS = Math.PI / 180;

export class Chart {
  /** @param {import("./api.js").Body} body @param {number} index @param {string} ground */
  constructor(body, index, ground) {
    this.body = body;
    this.index = index;
    this.ground = ground;
    /** @type {Map<string, L.CircleMarker>} */
    this.players = new Map();
    /** @type {Map<string, L.CircleMarker>} */
    this.objects = new Map();
    const bounds = body.flat ? L.latLngBounds([-256, 0], [0, 256]) : L.latLngBounds([-90, -180], [90, 180]);
    const crs = body.flat ? L.CRS.Simple : L.CRS.EPSG4326;
    // A zoom's animation would go on after its map has been removed.
    this.map = L.map("map", { crs, maxBounds: bounds.pad(0.5), maxZoom: body.finest_level, zoomAnimation: false });
    /** @param {L.Coords} coords */
    const urlOf = ({ x, y, z }) => `map/tiles/${index}/${z}/${x}/${y}.png?ground=${this.ground}`;
    this.tiles = new Tiles(urlOf, { bounds, noWrap: true }).addTo(this.map);
    this.map.fitBounds(bounds);
    this.pin = L.circleMarker([0, 0], { radius: 11, className: "place", interactive: false });
  }

  /** A plane's one tile is 256 units wide. @param {At} at */
  place([first, second]) {
    const scale = 128 / this.body.radius;
    return this.body.flat ? L.latLng(second * scale - 128, first * scale + 128) : L.latLng(first, second);
  }

  /** The inverse of `place`, which keeps to the body. @param {L.LatLng} place @returns {At} */
  at({ lat, lng }) {
    const { flat, radius } = this.body;
    const within = (/** @type {number} */ value, /** @type {number} */ most) => Math.min(Math.max(value, -most), most);
    if (!flat) return [within(lat, 90), within(lng, 180)];
    return [within((lng / 128 - 1) * radius, radius), within((lat / 128 + 1) * radius, radius)];
  }

  /** @param {At} at */
  contains([first, second]) {
    const { flat, radius } = this.body;
    return Math.abs(first) <= (flat ? radius : 90) && Math.abs(second) <= (flat ? radius : 180);
  }

  /** @param {At} at */
  describe([first, second]) {
    if (!this.body.flat) return `${first.toFixed(6)}, ${second.toFixed(6)}`;
    return `${first.toFixed(1)} m east, ${second.toFixed(1)} m north`;
  }

  /** The meters between two places, along the datum. @param {At} one @param {At} other */
  distance(one, other) {
    if (this.body.flat) return Math.hypot(one[0] - other[0], one[1] - other[1]);
    const [north, east] = [0, 1].map((axis) => Math.sin(((one[axis] - other[axis]) * RADIANS) / 2) ** 2);
    const haversine = north + Math.cos(one[0] * RADIANS) * Math.cos(other[0] * RADIANS) * east;
    return 2 * this.body.radius * Math.asin(Math.sqrt(Math.min(haversine, 1)));
  }

  /** A circle that holds a rectangle of the map. @param {L.LatLngBounds} bounds */
  circleAround(bounds) {
    const at = this.at(bounds.getCenter());
    const corners = [bounds.getNorthWest(), bounds.getNorthEast(), bounds.getSouthWest(), bounds.getSouthEast()];
    const isWide = !this.body.flat && bounds.getEast() - bounds.getWest() > 180;
    return {
      at,
      radius: isWide ? 4 * this.body.radius : Math.max(...corners.map((corner) => this.distance(at, this.at(corner)))),
    };
  }

  /** The zoom at which a thing of this radius is easy to see. @param {number} [radius] */
  zoomFor(radius = 0) {
    const { flat, finest_level: finest } = this.body;
    const fitting = Math.floor(Math.log2((this.body.radius * (flat ? 2 : Math.PI)) / (3 * radius)));
    return Math.max(Math.min(finest - 3, fitting), 0);
  }

  /** @param {string} ground @param {import("./api.js").Circle[] | null} changed Null stands for everywhere. */
  showGround(ground, changed) {
    this.ground = ground;
    this.tiles.refresh(({ x, y, z }) => {
      const corner = (/** @type {number} */ step) => this.map.unproject([256 * (x + step), 256 * (y + step)], z);
      const tile = this.circleAround(L.latLngBounds(corner(0), corner(1)));
      const meets = (/** @type {import("./api.js").Circle} */ { body, at, radius }) =>
        body === this.index && this.distance(at, tile.at) <= 1.02 * tile.radius + radius;
      return changed === null || changed.some(meets);
    });
  }

  /**
   * Makes `markers` match a list.
   * @param {Map<string, L.CircleMarker>} markers @param {{id: string, at: At}[]} list @param {(id: string) => L.CircleMarker} make
   */
  updateMarkers(markers, list, make) {
    const ids = new Set(list.map(({ id }) => id));
    for (const [id, marker] of markers) {
      if (ids.has(id)) continue;
      marker.remove();
      markers.delete(id);
    }
    for (const { id, at } of list)
      markers.set(id, (markers.get(id) ?? make(id)).setLatLng(this.place(at)).addTo(this.map));
  }

  /** @param {{id: string, at: At, label: string}[]} objects */
  showObjects(objects) {
    this.updateMarkers(this.objects, objects, () =>
      L.circleMarker([0, 0], { radius: 4, className: "object" }).bindTooltip(""),
    );
    for (const { id, label } of objects) this.objects.get(id)?.setTooltipContent(textIn("span", label)).bringToBack();
  }

  /** @param {import("./api.js").Player[]} players @param {string} chosen @param {(name: string) => void} choose */
  showPlayers(players, chosen, choose) {
    const here = players.filter(({ body }) => body === this.index);
    // The chosen player comes first, so it always has its label.
    here.sort((one, other) => Number(other.name === chosen) - Number(one.name === chosen));
    const names = new Map(here.map(({ id, name }) => [id, name]));
    this.updateMarkers(this.players, here, (id) =>
      L.circleMarker([0, 0], { radius: 6, className: "player" }).on("click", () => choose(names.get(id) ?? "")),
    );
    const view = this.map.getBounds();
    /** @type {L.Point[]} */
    const labels = [];
    for (const { id, name } of here) {
      const marker = /** @type {L.CircleMarker} */ (this.players.get(id));
      if (marker.getElement()?.classList.toggle("chosen", name === chosen)) marker.bringToFront();
      const pixel = this.map.project(marker.getLatLng());
      const crowded = labels.some(
        ({ x, y }) => Math.abs(x - pixel.x) < LABEL_ROOM.x && Math.abs(y - pixel.y) < LABEL_ROOM.y,
      );
      const wanted = view.contains(marker.getLatLng()) && !crowded && labels.length < MOST_LABELS;
      if (wanted) labels.push(pixel);
      if (marker.getTooltip()?.options.permanent === wanted) continue;
      marker
        .unbindTooltip()
        .bindTooltip(textIn("span", name), { permanent: wanted, direction: "right", offset: [2, 0] });
    }
  }
}
