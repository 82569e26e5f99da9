import { withDefaults } from "../checks.js";

/**
 * Where something stands, and how it is turned. A viewpoint of the ground is one of these.
 * @typedef {object} Pose
 * @property {number} lat
 * @property {number} lon
 * @property {number} [altitude] The default is 0.
 * @property {import("../ground.js").Above} [above] What the altitude is measured from. The default is the surface.
 * @property {number} [heading] Degrees clockwise from north, of the object's -z axis.
 * @property {number} [pitch]
 * @property {number} [roll]
 * @property {number} [slope] If this is set, the object leans with the ground, as measured across this many meters.
 */

/**
 * Fills in the defaults, and refuses unknown keys. It takes a viewpoint, or a location, whose height is above the datum.
 * @param {Pose} pose
 * @returns {Required<Pose>}
 */
export function checkedPose(pose) {
  /** @type {Record<string, any>} */
  const given = { ...pose };
  for (const key of ["name", "fov", "sun"]) delete given[key];
  if ("height" in given && !("altitude" in given)) Object.assign(given, { altitude: given.height, above: "datum" });
  delete given.height;
  const unset = /** @type {any} */ (undefined);
  const above = /** @type {import("../ground.js").Above} */ ("surface");
  return withDefaults(given, { lat: unset, lon: unset, altitude: 0, above, heading: 0, pitch: 0, roll: 0, slope: 0 });
}
