import { checkedCamera } from "./camera.js";
import { choice, index, number, whole, withDefaults } from "./checks.js";
import { call, Resource } from "./module.js";
import { scatterKinds } from "./names.js";
import { STREAMING_DEFAULTS } from "./streaming.js";

/** @import { Camera } from "./camera.js" */
/** @import { ScatterKind } from "./names.js" */

const LAYOUTS = /** @type {const} */ ([
  "z_up_right_handed",
  "y_up_right_handed",
  "y_up_left_handed",
  "z_up_left_handed",
]);

/**
 * These are the fields of `ViewOptions` in C++. The default layout is "y_up_right_handed", and the default
 * `scatterRange` is 0.
 * @typedef {import("./streaming.js").StreamingOptions & { layout?: (typeof LAYOUTS)[number], unitsPerMeter?: number, clockwise?: boolean, cull?: boolean }} ViewOptions
 */

/** @typedef {{ tile: number, u: number, v: number, scale: number }} TileWindow */
/** @typedef {{ mesh: number, stitch: number, transform: Float32Array, morph: Float32Array, tile: TileWindow, coarserTile: TileWindow, tileMorph: number }} PatchDraw */

/**
 * @typedef {object} ScatterDraw
 * @property {ScatterKind} kind
 * @property {number} rule For the kind "model", the index into `scatterRules`. You load and draw its models.
 * @property {number} variant
 * @property {number} level
 * @property {Float32Array} instances Each has 15 numbers: a position, a quaternion, a scale, an sRGB color and a dissolve range.
 */

/**
 * @typedef {object} ViewFrame
 * @property {number[]} addedMeshes
 * @property {number[]} addedTiles
 * @property {number[]} droppedMeshes
 * @property {number[]} droppedTiles
 * @property {PatchDraw[]} draws
 * @property {ScatterDraw[]} scatter
 * @property {import("./checks.js").Quat} cameraRotation
 * @property {Float32Array} eyeHigh
 * @property {Float32Array} eyeLow
 * @property {Float32Array} rotation
 * @property {boolean} settled
 * @property {number} coarseness
 * @property {number} allowedError
 */

/**
 * Streams terrain patches to a renderer that has its own shaders. It comes from `Ground.view`. "Drawing it yourself" in
 * the manual explains each field.
 */
export class View extends Resource {
  #pool;

  /**
   * @param {Resource} ground
   * @param {import("./worker_pool.js").WorkerPool} pool
   * @param {ViewOptions} options
   */
  constructor(ground, pool, options) {
    const terrain = Resource.handleOf(ground);
    const given = withDefaults(options, {
      ...STREAMING_DEFAULTS,
      scatterRange: 0,
      layout: /** @type {(typeof LAYOUTS)[number]} */ ("y_up_right_handed"),
      unitsPerMeter: 1,
      clockwise: false,
      cull: true,
    });
    pool.start();
    super(call("makeView", terrain, { ...given, layout: choice("the layout", given.layout, LAYOUTS) }), ground);
    this.#pool = pool;
  }

  /**
   * Returns the frame that is `seconds` after the previous one. It never waits for terrain.
   * @param {Camera} camera
   * @param {number} seconds
   * @returns {ViewFrame}
   */
  update(camera, seconds) {
    const frame = call("updateView", Resource.handleOf(this), checkedCamera(camera), number("seconds", seconds));
    for (const draw of frame.scatter) draw.kind = scatterKinds[draw.kind];
    this.#pool.run();
    return frame;
  }

  /**
   * @param {number} id
   * @returns {{ positions: Float32Array, morphOffsets: Float32Array, morphSlots: Uint8Array, high: Float32Array, low: Float32Array }}
   */
  mesh(id) {
    return call("viewMesh", Resource.handleOf(this), whole("the mesh's id", id));
  }

  /**
   * @param {number} id
   * @returns {{ color: Uint8Array, normals: Int16Array, weights: [Uint8Array, Uint8Array], waterDepths: Float32Array | null, waterFlows: Float32Array | null }}
   */
  tile(id) {
    return call("viewTile", Resource.handleOf(this), whole("the tile's id", id));
  }

  /**
   * @param {number} stitch
   * @returns {Uint16Array}
   */
  indices(stitch) {
    return call("viewIndices", Resource.handleOf(this), index("the stitch", stitch));
  }

  /**
   * Returns the parts of the model of a `ScatterDraw`.
   * @param {ScatterKind} kind
   * @param {number} variant
   * @param {number} level
   * @returns {{ positions: Float32Array, normals: Float32Array, uvs: Float32Array, colors: Float32Array, indices: Uint32Array, textureSide: number, texture: Uint8Array, cutoff: number, doubleSided: boolean, tinted: boolean }[]}
   */
  scatterMesh(kind, variant, level) {
    return call(
      "scatterMesh",
      Resource.handleOf(this),
      choice("the kind", kind, scatterKinds),
      index("the variant", variant),
      index("the level", level),
    );
  }
}
