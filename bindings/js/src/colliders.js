import { number, vector, whole, withDefaults } from "./checks.js";
import { call, Resource } from "./module.js";

/** @import { Vec3 } from "./checks.js" */

/**
 * @typedef {object} ColliderOptions
 * @property {number} [spacing] The vertices are at most this many meters apart. The default is 1.
 * @property {number} [minScatterSize] Smaller rocks and plants are left out. The default is 0.5, and Infinity leaves out all.
 */

/**
 * A box with rounded edges, on the axes of its collider's vertices. It is every point within `radius` of the inner box.
 * @typedef {{ id: bigint, center: Vec3, rotation: import("./checks.js").Quat, halfSize: Vec3, radius: number }} ColliderSolid
 */

/** Keeps the colliders that some moving points need. It comes from `Ground.colliders`, and follows the ground's edits. */
export class ColliderPager extends Resource {
  #ground;

  /**
   * @param {Resource} ground
   * @param {ColliderOptions} options
   */
  constructor(ground, options) {
    const { spacing, minScatterSize } = withDefaults(options, { spacing: 1, minScatterSize: 0.5 });
    super(call("makePager", Resource.handleOf(ground), spacing, minScatterSize), ground);
    this.#ground = ground;
  }

  /**
   * Builds the colliders that are within each radius of the vertical line through its position, and drops distant ones.
   * @param {{ position: ArrayLike<number>, radius: number }[]} ranges
   * @returns {{ added: number[], dropped: number[] }}
   */
  update(ranges) {
    if (!Array.isArray(ranges)) throw new TypeError("give the ranges as an array of { position, radius }");
    const checked = Array.from(ranges, (range) => ({
      position: vector("a range's position", range?.position),
      radius: number("a range's radius", range.radius),
    }));
    return call("updatePager", Resource.handleOf(this), Resource.handleOf(this.#ground), checked);
  }

  /**
   * @param {number} id
   * @returns {{ mesh: import("./ground.js").CollisionMesh, solids: ColliderSolid[] }}
   */
  collider(id) {
    return call("collider", Resource.handleOf(this), whole("the collider's id", id));
  }
}
