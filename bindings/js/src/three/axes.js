// Converts between three.js's own axes for an object (x right, y up, looking along -z) and Stillpoint's (x right, y forward,
// z up).

import * as THREE from "three";

const STILLPOINT_FROM_THREE = new THREE.Quaternion().setFromAxisAngle(new THREE.Vector3(1, 0, 0), Math.PI / 2);
const THREE_FROM_STILLPOINT = STILLPOINT_FROM_THREE.clone().invert();

/** @param {import("../checks.js").Quat} rotation */
export function toThree(rotation) {
  return new THREE.Quaternion(...rotation).multiply(STILLPOINT_FROM_THREE);
}

/** @param {THREE.Quaternion} quaternion */
export function fromThree(quaternion) {
  return quaternion.clone().multiply(THREE_FROM_STILLPOINT).toArray();
}

/**
 * Returns the place under a position, and its height. Past the rim of a plane, it is the nearest place on the rim.
 * @param {import("../ground.js").Ground} ground
 * @param {THREE.Vector3} position
 */
export function placeUnder(ground, position) {
  const location = ground.locate(position.toArray());
  const { flat, radius } = ground.body;
  if (!flat) return location;
  const { clamp } = THREE.MathUtils;
  return { ...location, lat: clamp(location.lat, -radius, radius), lon: clamp(location.lon, -radius, radius) };
}
