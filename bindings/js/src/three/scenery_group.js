import * as THREE from "three";
import { sceneryMaterial } from "./materials.js";
import { Textures } from "./textures.js";

/** @import { SceneryDraw } from "../scenery.js" */
/** @typedef {THREE.Mesh<THREE.InstancedBufferGeometry, THREE.ShaderMaterial>} DrawMesh */

/** Rocks and plants are drawn first, because they hide the most, and the sky after everything else that is opaque. */
const RENDER_ORDER = { scatter: 0, terrain: 1, sky: 1e9 };

/**
 * Makes each `vec4` of a buffer's elements an attribute.
 * @param {THREE.BufferGeometry} geometry
 * @param {string} prefix
 * @param {THREE.InterleavedBuffer} buffer
 */
function setAttributes(geometry, prefix, buffer) {
  for (let k = 0; 4 * k < buffer.stride; k++)
    geometry.setAttribute(`${prefix}${k}`, new THREE.InterleavedBufferAttribute(buffer, 4, 4 * k));
}

/** Draws a scenery's frames. Its place must be the camera's, and its axes the body's. */
export class SceneryGroup extends THREE.Group {
  #scenery;
  #textures;
  /** @type {Record<string, THREE.IUniform>} */
  #uniforms = {};
  /** @type {Map<string, THREE.ShaderMaterial>} */
  #materials = new Map();
  /** @type {Map<number, DrawMesh>} */
  #meshes = new Map();

  /**
   * @param {import("../scenery.js").Scenery} scenery
   * @param {THREE.WebGLRenderer} renderer
   */
  constructor(scenery, renderer) {
    super();
    this.#scenery = scenery;
    this.#textures = new Textures(renderer, this.#uniforms);
  }

  /**
   * @param {import("../scenery.js").SceneryFrame} frame
   * @param {number} shadowRange Draws that are farther away than this cast no shadows.
   */
  show(frame, shadowRange) {
    for (const info of frame.textures) this.#textures.create(info);
    for (const upload of frame.uploads) this.#textures.upload(upload);
    for (const { name, components, values } of frame.uniforms)
      (this.#uniforms[name] ??= { value: null }).value = components === 1 ? values[0] : values;
    for (const mesh of this.#meshes.values()) mesh.visible = false;
    for (const draw of frame.draws) {
      const mesh = this.#meshes.get(draw.mesh) ?? this.#addMesh(draw);
      this.#setInstances(mesh.geometry, draw);
      mesh.visible = true;
      mesh.castShadow = draw.program === "scatter" && draw.nearest < shadowRange;
    }
  }

  /** Frees all that is on the GPU. The next frame that is shown must create its textures again. */
  dispose() {
    for (const mesh of this.#meshes.values()) mesh.geometry.dispose();
    for (const material of this.#materials.values()) material.dispose();
    this.#textures.dispose();
    this.#meshes.clear();
    this.#materials.clear();
    this.clear();
  }

  /** @param {import("../scenery.js").ShaderProgram} program */
  #material(program, forShadows = false) {
    const key = `${program} ${forShadows}`;
    const material = this.#materials.get(key) ?? sceneryMaterial(this.#scenery, program, this.#uniforms, forShadows);
    this.#materials.set(key, material);
    return material;
  }

  /** @param {SceneryDraw} draw */
  #addMesh(draw) {
    const { attributes, vertices, indices } = this.#scenery.mesh(draw.mesh);
    const geometry = new THREE.InstancedBufferGeometry();
    setAttributes(geometry, "vertex", new THREE.InterleavedBuffer(vertices, 4 * attributes));
    geometry.setIndex(new THREE.BufferAttribute(indices, 1));
    geometry.boundingSphere = new THREE.Sphere(new THREE.Vector3(), Infinity);
    const mesh = new THREE.Mesh(geometry, this.#material(draw.program));
    if (draw.program === "scatter") mesh.customDepthMaterial = this.#material(draw.program, true);
    Object.assign(mesh, {
      frustumCulled: false,
      receiveShadow: true,
      renderOrder: RENDER_ORDER[draw.program],
      raycast() {},
    });
    this.#meshes.set(draw.mesh, mesh);
    this.add(mesh);
    return mesh;
  }

  /**
   * @param {THREE.InstancedBufferGeometry} geometry
   * @param {SceneryDraw} draw
   */
  #setInstances(geometry, { attributes, instances }) {
    let buffer = /** @type {THREE.InterleavedBufferAttribute | undefined} */ (geometry.attributes.instance0)?.data;
    if (!buffer || buffer.array.length < instances.length) {
      // A buffer cannot grow, and only disposing of its geometry frees it.
      geometry.dispose();
      buffer = new THREE.InstancedInterleavedBuffer(new Float32Array(2 * instances.length), 4 * attributes);
      setAttributes(geometry, "instance", buffer.setUsage(THREE.DynamicDrawUsage));
    }
    buffer.array.set(instances);
    buffer.clearUpdateRanges();
    buffer.addUpdateRange(0, instances.length);
    buffer.needsUpdate = true;
    geometry.instanceCount = instances.length / buffer.stride;
  }
}
