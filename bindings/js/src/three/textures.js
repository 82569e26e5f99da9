import * as THREE from "three";

/** @import { TextureInfo } from "../scenery.js" */
/** @import { TextureUpload } from "../scenery.js" */

/** Each of the scenery's formats has a three.js format and type, and a kind of typed array. */
const FORMATS = /** @type {const} */ ({
  r8: [THREE.RedFormat, THREE.UnsignedByteType, Uint8Array],
  rgba8: [THREE.RGBAFormat, THREE.UnsignedByteType, Uint8Array],
  srgba8: [THREE.RGBAFormat, THREE.UnsignedByteType, Uint8Array],
  r16f: [THREE.RedFormat, THREE.HalfFloatType, Uint16Array],
  rgba16f: [THREE.RGBAFormat, THREE.HalfFloatType, Uint16Array],
  rgba32ui: [THREE.RGBAIntegerFormat, THREE.UnsignedIntType, Uint32Array],
});

/**
 * @param {TextureInfo} info
 * @returns {THREE.Texture<any>}
 */
function emptyTexture({ shape, width, height, depth }) {
  if (shape === "plane") return new THREE.DataTexture(null, width, height);
  if (shape === "array") return new THREE.DataArrayTexture(null, width, height, depth);
  if (shape === "volume") return new THREE.Data3DTexture(null, width, height, depth);
  return new THREE.CubeTexture(Array.from({ length: 6 }, () => new THREE.DataTexture(null, width, height)));
}

/** Keeps a scenery's textures on the GPU, each as the uniform of its name. */
export class Textures {
  #renderer;
  #uniforms;
  /** @type {Map<string, { info: TextureInfo, texture: THREE.Texture<any> }>} */
  #byName = new Map();
  /** Carries the texels of a partial upload. It never goes to the GPU itself. */
  #part = new THREE.Data3DTexture();

  /**
   * @param {THREE.WebGLRenderer} renderer
   * @param {Record<string, THREE.IUniform>} uniforms
   */
  constructor(renderer, uniforms) {
    this.#renderer = renderer;
    this.#uniforms = uniforms;
  }

  /** @param {TextureInfo} info */
  create(info) {
    const texture = emptyTexture(info);
    [texture.format, texture.type] = FORMATS[info.format];
    if (info.format === "srgba8") texture.colorSpace = THREE.SRGBColorSpace;
    texture.magFilter = info.format === "rgba32ui" ? THREE.NearestFilter : THREE.LinearFilter;
    texture.minFilter = info.mipmaps ? THREE.LinearMipmapLinearFilter : texture.magFilter;
    texture.generateMipmaps = info.mipmaps;
    texture.unpackAlignment = 1;
    const wrap = info.repeats ? THREE.RepeatWrapping : THREE.ClampToEdgeWrapping;
    Object.assign(texture, { wrapS: wrap, wrapT: wrap, wrapR: wrap });
    texture.source.dataReady = false;
    texture.needsUpdate = true;
    this.#byName.get(info.name)?.texture.dispose();
    this.#byName.set(info.name, { info, texture });
    (this.#uniforms[info.name] ??= { value: null }).value = texture;
  }

  /** @param {TextureUpload} upload */
  upload({ name, x, y, z, width, height, depth, texels }) {
    const { info, texture } = /** @type {{ info: TextureInfo, texture: THREE.Texture<any> }} */ (
      this.#byName.get(name)
    );
    const data = new FORMATS[info.format][2](/** @type {ArrayBuffer} */ (texels.buffer));
    if (width < info.width) {
      this.#part.image = { data, width, height, depth };
      this.#renderer.copyTextureToTexture(this.#part, texture, null, new THREE.Vector3(x, y, z));
      return;
    }
    if (info.shape === "cube") {
      const size = data.length / 6;
      for (let face = 0; face < 6; face++)
        texture.image[face].image.data = data.subarray(face * size, (face + 1) * size);
    } else {
      texture.image.data = data;
    }
    texture.source.dataReady = true;
    texture.needsUpdate = true;
  }

  dispose() {
    for (const { texture } of this.#byName.values()) texture.dispose();
    this.#byName.clear();
  }
}
