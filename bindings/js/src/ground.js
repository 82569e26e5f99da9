import { choice, number, packed, vector, whole, withDefaults } from "./checks.js";
import { ColliderPager } from "./colliders.js";
import { call, Resource } from "./module.js";
import { scatterKinds, waterKinds } from "./names.js";
import { Scenery } from "./scenery.js";
import { View } from "./view.js";
import { WorkerPool } from "./worker_pool.js";

/** @import { Vec3 } from "./checks.js" */
/** @import { Quat } from "./checks.js" */
/** @import { ScatterKind, SurfaceType } from "./names.js" */
/** @typedef {"surface" | "sea" | "datum" | "ground"} Above What an altitude is measured from. The surface is the ground, or the water where there is any. */
/** @typedef {{ lat: number, lon: number, height: number }} Location The height is above the datum. */
/** @typedef {{ heading: number, pitch: number, roll: number }} Attitude */
/** @typedef {{ lat: number, lon: number, extent: number } | { west: number, south: number, east: number, north: number }} Region A square with sides of `extent` meters, or a box in degrees. */
/** @typedef {{ color: Vec3, extinction: Vec3 }} WaterOptics The sRGB color of deep water, and its loss of light per meter. */

/**
 * @typedef {object} Body
 * @property {string} name
 * @property {boolean} flat Whether the body is a plane, on which `lat` is meters east and `lon` is meters north.
 * @property {number} radius The equatorial radius, or half the width of a plane.
 * @property {number} polarRadius
 * @property {number} gravity
 * @property {number | null} seaLevel
 * @property {number} day The seconds that one turn takes, or 0.
 * @property {number} seed
 */

/**
 * @typedef {object} Appearance
 * @property {{ rayleigh: Vec3, scaleHeight: number, haze: number, hazeHeight: number, hazeColor: Vec3, ozone: number, density: number } | null} air
 * @property {{ cover: number, base: number, depth: number, wind: number, color: Vec3 } | null} clouds
 * @property {WaterOptics} sea
 * @property {WaterOptics} freshWater
 * @property {number} regolith
 * @property {number} exposure
 */

/**
 * One of the world file's viewpoints. Its altitude is above the ground, or above the water on it.
 * @typedef {Attitude & { name: string, lat: number, lon: number, altitude: number, fov: number, sun: { azimuth: number, elevation: number } | null }} Viewpoint
 */

/**
 * @typedef {object} RayOptions
 * @property {number} [range] The greatest distance at which to report a hit.
 * @property {boolean} [water] Whether the ray stops at water, instead of going on to the bed.
 * @property {number} [tolerance] How far from its true place the ground may be taken to be. The default is 0, which is exact.
 * @property {number} [spread] What each meter traveled adds to the tolerance.
 */

/**
 * A grid of triangles on the exact ground.
 * @typedef {object} CollisionMesh
 * @property {Vec3} origin
 * @property {Quat} rotation Rotates east, north and up at `origin` into the body's frame.
 * @property {number} columns
 * @property {number} rows
 * @property {Float32Array} vertices Meters east, north and up from `origin`.
 * @property {Uint32Array} indices
 * @property {number} error No part of the ground is farther from the triangles than this.
 */

const UNSET = /** @type {any} */ (undefined);
const ABOVE = ["surface", "sea", "datum", "ground"];

/**
 * @param {number} lat
 * @param {number} lon
 */
const place = (lat, lon) => [number("the latitude", lat), number("the longitude", lon)];

/** @param {string | Vec3} color */
function checkedColor(color) {
  if (typeof color === "object") return vector("the color", color);
  if (!/^#[0-9a-f]{6}$/i.test(color))
    throw new TypeError(`the color is ${color}: write it as "#c2b280", or as three numbers from 0 to 1`);
  return [1, 3, 5].map((at) => Number.parseInt(color.slice(at, at + 2), 16) / 255);
}

/** @param {Region} region */
function checkedRegion(region) {
  const keys = Object.hasOwn(Object(region), "extent") ? ["lat", "lon", "extent"] : ["west", "south", "east", "north"];
  return Object.fromEntries(keys.map((key) => [key, number(`the region's ${key}`, Object(region)[key])]));
}

/**
 * The terrain of one body, from `openGround`. Units are meters and degrees. A position is three meters from the body's
 * center, with z through the north pole and x through latitude 0, longitude 0.
 *
 * Each query has a batch form, which is several times as fast. It takes `places`, which are pairs of a latitude and a
 * longitude in one flat array, and returns one typed array for each field.
 */
export class Ground extends Resource {
  #pool;

  /**
   * Use `openGround` instead.
   * @param {{ delete(): void }} terrain
   * @param {import("./worker_pool.js").WorldSource} source
   * @param {number} workers
   */
  constructor(terrain, source, workers) {
    super(terrain);
    this.#pool = new WorkerPool(terrain, source, workers);
    /** @type {Body} */
    this.body = this.#call("body");
    /** The names of all the world's bodies, for the option `body`. @type {string[]} */
    this.bodyNames = this.#call("bodyNames");
    /** @type {Appearance} */
    this.appearance = this.#call("appearance");
    /** @type {Viewpoint[]} */
    this.viewpoints = this.#call("viewpoints");
    /**
     * The six built-in materials, and then the world file's own.
     * @type {{ name: string, pattern: SurfaceType, friction: number, texture: string, normalMap: string, textureSize: number, data: string }[]}
     */
    this.materials = this.#call("materials");
    /** The names that `signal` accepts. @type {string[]} */
    this.signalNames = this.#call("signalNames");
    /** @type {{ name: string, kind: ScatterKind, models: string[], unitHeight: boolean }[]} */
    this.scatterRules = this.#call("scatterRules").map((/** @type {{ kind: number }} */ rule) => ({
      ...rule,
      kind: scatterKinds[rule.kind],
    }));
  }

  /**
   * Returns an edit's material and color as WebAssembly takes them.
   * @param {string | undefined} surface
   * @param {string | Vec3 | undefined} color
   */
  #paint(surface, color) {
    const names = this.materials.map(({ name }) => name);
    return [
      surface === undefined ? -1 : choice("the surface", surface, names),
      color === undefined ? null : checkedColor(color),
    ];
  }

  /**
   * @param {string} name
   * @param {unknown[]} values
   */
  #call(name, ...values) {
    return call(name, Resource.handleOf(this), ...values);
  }

  /**
   * A hash of the ground and its edits. Two machines that get the same hash compute the same ground.
   * @returns {bigint}
   */
  get hash() {
    return BigInt.asUintN(64, this.#call("hash"));
  }

  /**
   * Returns the exact height of the ground, in meters above the datum.
   * @param {number} lat
   * @param {number} lon
   * @returns {number}
   */
  height(lat, lon) {
    return this.#call("height", ...place(lat, lon));
  }

  /**
   * @param {ArrayLike<number>} places
   * @returns {Float64Array}
   */
  heights(places) {
    if (arguments.length > 1) throw new TypeError("give one array, of pairs of a latitude and a longitude");
    return this.#call("heights", packed("places", places, 2));
  }

  /**
   * Returns the ground's unit normal in the body's frame, measured between points that are `scale` meters apart.
   * @param {number} lat
   * @param {number} lon
   */
  normal(lat, lon, scale = 1) {
    return /** @type {Vec3} */ ([...this.normals(place(lat, lon), scale)]);
  }

  /**
   * @param {ArrayLike<number>} places
   * @returns {Float64Array}
   */
  normals(places, scale = 1) {
    return this.#call("normals", packed("places", places, 2), number("the scale", scale));
  }

  /**
   * Returns the ground's material, and its sRGB color from 0 to 1.
   * @param {number} lat
   * @param {number} lon
   */
  surface(lat, lon) {
    const { type, color } = this.surfaces(place(lat, lon));
    return { type: this.materials[type[0]].name, color: /** @type {Vec3} */ ([...color]) };
  }

  /**
   * @param {ArrayLike<number>} places
   * @returns {{ type: Uint8Array, color: Float32Array }} Each type is an index into `materials`.
   */
  surfaces(places) {
    return this.#call("surfaces", packed("places", places, 2));
  }

  /**
   * Returns the value of a named layer or field, or of a built-in signal such as "slope".
   * @param {string} name
   * @param {number} lat
   * @param {number} lon
   */
  signal(name, lat, lon) {
    return this.signals(name, place(lat, lon))[0];
  }

  /**
   * @param {string} name
   * @param {ArrayLike<number>} places
   * @returns {Float64Array}
   */
  signals(name, places) {
    choice("the signal", name, this.signalNames);
    return this.#call("signals", name, packed("places", places, 2));
  }

  /**
   * Returns the sea, the lake or the river at a place, or null on dry ground. The flows are in m/s.
   * @param {number} lat
   * @param {number} lon
   */
  water(lat, lon) {
    const { kind, level, depth, flowEast, flowNorth } = this.waters(place(lat, lon));
    if (kind[0] === 0) return null;
    return {
      kind: waterKinds[kind[0]],
      level: level[0],
      depth: depth[0],
      flowEast: flowEast[0],
      flowNorth: flowNorth[0],
    };
  }

  /**
   * @param {ArrayLike<number>} places
   * @returns {{ kind: Uint8Array, level: Float64Array, depth: Float64Array, flowEast: Float64Array, flowNorth: Float64Array }}
   *   Each kind is an index into `waterKinds`. On dry ground it is 0, and the level is NaN.
   */
  waters(places) {
    return this.#call("waters", packed("places", places, 2));
  }

  /**
   * Returns the reaches of river in a region that drain at least `minCatchment` square meters.
   * @param {Region} region
   * @returns {{ points: Float64Array, width: number, catchment: number, discharge: number }[]} The points run downstream,
   *   and each is a latitude, a longitude and the water's level.
   */
  rivers(region, minCatchment = 0) {
    return this.#call("rivers", checkedRegion(region), number("the least catchment", minCatchment));
  }

  /**
   * Returns the rocks and plants within `radius` meters of a place, if they are at least `minSize` meters high or long.
   * @param {number} lat
   * @param {number} lon
   * @param {number} radius
   * @returns {{ count: number, id: BigUint64Array, rule: Int32Array, kind: Uint8Array, variant: Uint8Array, position: Float64Array, rotation: Float64Array, scale: Float64Array, color: Float32Array }}
   *   Each kind is an index into `scatterKinds`, and each rule into `scatterRules`.
   */
  scatter(lat, lon, radius, minSize = 0) {
    return this.#call("scatter", ...place(lat, lon), number("the radius", radius), number("the least size", minSize));
  }

  /**
   * Returns where a ray first meets the ground, or null. It passes through rocks and plants.
   * @param {ArrayLike<number>} origin
   * @param {ArrayLike<number>} direction
   * @param {RayOptions} [options]
   */
  cast(origin, direction, options) {
    const hits = this.casts(vector("the origin", origin), vector("the direction", direction), options);
    if (hits.distance[0] === Infinity) return null;
    const [lat, lon, height] = hits.location;
    const [position, normal] = /** @type {Vec3[]} */ ([[...hits.position], [...hits.normal]]);
    return { distance: hits.distance[0], water: hits.water[0] === 1, position, normal, lat, lon, height };
  }

  /**
   * @param {ArrayLike<number>} origins One position for all the rays, or one for each.
   * @param {ArrayLike<number>} directions
   * @param {RayOptions} [options]
   * @returns {{ distance: Float64Array, water: Uint8Array, position: Float64Array, normal: Float64Array, location: Float64Array }}
   *   A miss has an infinite distance. A location is a latitude, a longitude and a height.
   */
  casts(origins, directions, options = {}) {
    packed("the directions", directions, 3);
    if (packed("the origins", origins, 3).length !== 3 && origins.length !== directions.length)
      throw new TypeError(
        `there are ${origins.length / 3} origins for ${directions.length / 3} directions: give one, or as many`,
      );
    return this.#call(
      "cast",
      origins,
      directions,
      withDefaults(options, { range: Infinity, water: false, tolerance: 0, spread: 0 }),
    );
  }

  /**
   * Triangulates a region, with vertices at most `spacing` meters apart.
   * @param {Region} region
   * @param {number} spacing
   * @returns {CollisionMesh}
   */
  collisionMesh(region, spacing) {
    return this.#call("collisionMesh", checkedRegion(region), number("the spacing", spacing));
  }

  /**
   * Returns the position that is `altitude` meters above a place.
   * @param {number} lat
   * @param {number} lon
   * @param {Above} above
   * @returns {Vec3}
   */
  position(lat, lon, altitude = 0, above = "surface") {
    return this.#call("position", ...place(lat, lon), number("the altitude", altitude), choice("above", above, ABOVE));
  }

  /**
   * @param {ArrayLike<number>} position
   * @returns {Location}
   */
  locate(position) {
    return this.#call("locate", vector("the position", position));
  }

  /**
   * Returns the rotation from an object's own axes (x right, y forward, z up) to the body's. By default the object is
   * upright and faces north.
   * @param {number} lat
   * @param {number} lon
   * @param {Partial<Attitude>} [attitude]
   * @returns {Quat}
   */
  rotation(lat, lon, attitude = {}) {
    const { heading, pitch, roll } = withDefaults(attitude, { heading: 0, pitch: 0, roll: 0 });
    return this.#call("rotation", ...place(lat, lon), heading, pitch, roll);
  }

  /**
   * This is the inverse of `rotation`.
   * @param {number} lat
   * @param {number} lon
   * @param {ArrayLike<number>} rotation
   * @returns {Attitude}
   */
  attitude(lat, lon, rotation) {
    return this.#call("attitude", ...place(lat, lon), vector("the rotation", rotation, 4));
  }

  /**
   * Levels a pad around one point, or a road through several, and returns the edit's id. All queries and views reflect it.
   * @param {object} edit
   * @param {([number, number] | Vec3)[]} edit.path Each point is a latitude, a longitude and, unless it is to keep the ground's, a height.
   * @param {number} edit.radius The radius of a pad, or half the width of a road.
   * @param {number} [edit.falloff] The distance over which the edit blends into the ground. The default is the radius.
   * @param {string} [edit.surface] The name of one of the `materials`.
   * @param {string | Vec3} [edit.color] Such as "#c2b280", or sRGB from 0 to 1. Without it, the ground keeps its color.
   * @returns {number}
   */
  flatten(edit) {
    const { path, radius, falloff, surface, color } = withDefaults(edit, {
      path: UNSET,
      radius: UNSET,
      falloff: UNSET,
      surface: UNSET,
      color: UNSET,
    });
    if (!Array.isArray(path) || !path.every((point) => typeof point === "object"))
      throw new TypeError("give the path as an array of points, as in [[lat, lon]] or [[lat, lon, height], ...]");
    return this.#call(
      "flatten",
      Array.from(path, (point) => vector("a point of the path", point, point?.length === 3 ? 3 : 2)),
      number("the radius", radius),
      number("the falloff", falloff ?? radius),
      ...this.#paint(surface, color),
    );
  }

  /**
   * Digs, heaps, smooths or paints within a circle.
   * @param {object} edit
   * @param {[number, number]} edit.at A latitude and a longitude.
   * @param {number} edit.radius
   * @param {number} [edit.amount] The meters to raise the center by, or to lower it by if negative.
   * @param {number} [edit.smooth] How much of the bumps to take away, from 0 to 1.
   * @param {string} [edit.surface] The material to paint with.
   * @param {string | Vec3} [edit.color]
   * @returns {{ edit: number, removed: number[], added: number[] }} The edit's id, and cubic meters for each of the `materials`.
   */
  brush(edit) {
    const { at, radius, amount, smooth, surface, color } = withDefaults(edit, {
      at: UNSET,
      radius: UNSET,
      amount: 0,
      smooth: 0,
      surface: UNSET,
      color: UNSET,
    });
    return this.#call(
      "brush",
      ...Array.from(vector("the place, [lat, lon],", at, 2)),
      number("the radius", radius),
      amount,
      smooth,
      ...this.#paint(surface, color),
    );
  }

  /**
   * Removes the rocks and plants within a circle, or the one whose id is `instance`, which `at` must be on.
   * @param {{ at: [number, number], radius?: number, instance?: bigint }} edit
   * @returns {number} The edit's id.
   */
  clear(edit) {
    const { at, radius, instance } = withDefaults(edit, { at: UNSET, radius: 0, instance: 0n });
    return this.#call("clear", ...Array.from(vector("the place, [lat, lon],", at, 2)), radius, instance);
  }

  /**
   * Reverts an edit.
   * @param {number} edit
   */
  undo(edit) {
    this.#call("undo", whole("the edit's id", edit));
  }

  /**
   * Returns the ids of the edits, with the world file's first.
   * @returns {number[]}
   */
  edits() {
    return this.#call("edits");
  }

  /**
   * Makes a view, which streams meshes and textures for your own shaders.
   * @param {import("./view.js").ViewOptions} [options]
   */
  view(options = {}) {
    return new View(this, this.#pool, options);
  }

  /**
   * Makes a scenery, which streams a whole picture for the reference shaders.
   * @param {import("./scenery.js").SceneryOptions} [options]
   */
  scenery(options = {}) {
    return new Scenery(this, this.#pool, options);
  }

  /**
   * Makes a pager of colliders for a physics engine.
   * @param {import("./colliders.js").ColliderOptions} [options]
   */
  colliders(options = {}) {
    return new ColliderPager(this, options);
  }

  /** Resolves when the workers have built all that the last frames of this ground's views asked for. */
  idle() {
    return this.#pool.idle();
  }

  /** Frees the ground, its views, sceneries and pagers, and stops its workers. */
  free() {
    this.#pool.stop();
    super.free();
  }
}
