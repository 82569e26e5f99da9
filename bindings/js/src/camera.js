import { index, vector, withDefaults } from "./checks.js";

/**
 * A perspective camera in the body's frame. It looks along its own y axis, with z up.
 * @typedef {object} Camera
 * @property {ArrayLike<number>} position
 * @property {ArrayLike<number>} rotation As `Ground.rotation` gives it.
 * @property {number} [fov] The vertical field of view. The default is 60.
 * @property {number} [width] The picture's size in pixels. The default is 1280 by 720.
 * @property {number} [height]
 * @property {ArrayLike<number>} [scene] Rotates the right, forward and up of your scene into the body's frame.
 */

/** @param {Camera} camera */
export function checkedCamera(camera) {
  const unset = /** @type {any} */ (undefined);
  const given = withDefaults(camera, {
    position: unset,
    rotation: unset,
    fov: 60,
    width: 1280,
    height: 720,
    scene: unset,
  });
  return {
    position: vector("the camera's position", given.position),
    rotation: vector("the camera's rotation", given.rotation, 4),
    fov: given.fov,
    width: index("the camera's width", given.width),
    height: index("the camera's height", given.height),
    scene: vector("the camera's scene", given.scene ?? [0, 0, 0, 1], 4),
  };
}
