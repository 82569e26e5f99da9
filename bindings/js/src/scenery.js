import { checkedCamera } from "./camera.js";
import { choice, index, number, vector, withDefaults } from "./checks.js";
import { call, Resource } from "./module.js";
import { STREAMING_DEFAULTS } from "./streaming.js";

/** @import { Vec3 } from "./checks.js" */
/** @typedef {import("./streaming.js").StreamingOptions} SceneryOptions */
/** @typedef {"terrain" | "scatter" | "sky"} ShaderProgram */
/** @typedef {"r8" | "rgba8" | "srgba8" | "r16f" | "rgba16f" | "rgba32ui"} TextureFormat */
/** @typedef {{ name: string, shape: "plane" | "array" | "volume" | "cube", format: TextureFormat, width: number, height: number, depth: number, repeats: boolean, mipmaps: boolean }} TextureInfo */
/** @typedef {{ name: string, x: number, y: number, z: number, width: number, height: number, depth: number, texels: Uint8Array }} TextureUpload */
/** @typedef {{ program: ShaderProgram, mesh: number, attributes: number, instances: Float32Array, nearest: number }} SceneryDraw */

/**
 * @typedef {object} SceneryFrame
 * @property {TextureInfo[]} textures
 * @property {TextureUpload[]} uploads
 * @property {{ name: string, components: number, values: Float32Array }[]} uniforms
 * @property {SceneryDraw[]} draws
 * @property {Vec3} sunlight
 * @property {Vec3} skylight
 * @property {boolean} settled
 * @property {number} coarseness
 * @property {number} allowedError
 */

/**
 * Streams a body's terrain, water, rocks, plants, sky and clouds for the reference shaders. It comes from
 * `Ground.scenery`. "A plug-in for your engine" in the manual explains each field.
 */
export class Scenery extends Resource {
  #pool;

  /**
   * @param {Resource} ground
   * @param {import("./worker_pool.js").WorkerPool} pool
   * @param {SceneryOptions} options
   */
  constructor(ground, pool, options) {
    const terrain = Resource.handleOf(ground);
    const given = withDefaults(options, STREAMING_DEFAULTS);
    pool.start();
    super(call("makeScenery", terrain, given), ground);
    this.#pool = pool;
  }

  /**
   * Returns the frame that is `seconds` after the previous one. It never waits for terrain.
   * @param {import("./camera.js").Camera} camera
   * @param {{ sun: ArrayLike<number>, time: number }} sky The direction toward the sun, and a clock in seconds.
   * @param {number} seconds
   * @returns {SceneryFrame}
   */
  update(camera, sky, seconds) {
    const frame = call(
      "updateScenery",
      Resource.handleOf(this),
      checkedCamera(camera),
      vector("the sun", sky.sun),
      number("the time", sky.time),
      number("seconds", seconds),
    );
    this.#pool.run();
    return frame;
  }

  /**
   * Returns the mesh of a draw, which never changes.
   * @param {number} mesh
   * @returns {{ attributes: number, vertices: Float32Array, indices: Uint16Array }}
   */
  mesh(mesh) {
    return call("meshOfScenery", index("the mesh", mesh));
  }

  /**
   * Returns the source of a reference shader.
   * @param {ShaderProgram} program
   * @param {"vertex" | "fragment"} stage
   * @returns {string}
   */
  shader(program, stage) {
    return call(
      "shader",
      choice("the program", program, ["terrain", "scatter", "sky"]),
      choice("the stage", stage, ["vertex", "fragment"]),
    );
  }

  /** Makes the next frame create and fill every texture again, after the graphics context was lost. */
  resetTextures() {
    call("resetTextures", Resource.handleOf(this));
  }
}
