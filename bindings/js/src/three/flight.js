import * as THREE from "three";
import { placeUnder, toThree } from "./axes.js";
import { checkedPose } from "./pose.js";

const { clamp, lerp, smoothstep } = THREE.MathUtils;
/** No ground is higher than this, so above it there is no need to ask. */
const MAX_HEIGHT = 32000;

/**
 * Returns the height of the ground or the water under a location. From far above, it is the datum's.
 * @param {import("../ground.js").Ground} ground
 * @param {import("../ground.js").Location} location
 */
export function surfaceUnder(ground, { lat, lon, height }) {
  if (height > 3 * MAX_HEIGHT) return 0;
  return ground.locate(ground.position(lat, lon)).height;
}

/**
 * A camera's path from one pose to another. It rises far enough to see both ends, travels while it is high, and changes its
 * altitude by equal factors in equal times, so that the ground seems to approach at a steady rate.
 */
export class Flight {
  #ground;
  #ends;
  /** The logarithms of the altitude at the start, at the top and at the end. */
  #logs;
  /** The angle between the ends at the body's center. */
  #angle;
  /** What share of the way has been traveled at each of some even steps of time. */
  #shares = [0];

  /**
   * @param {import("../ground.js").Ground} ground
   * @param {import("./planet.js").Pose} from
   * @param {import("./planet.js").Pose} to
   */
  constructor(ground, from, to) {
    this.#ground = ground;
    this.#ends = [from, to].map(checkedPose).map(({ lat, lon, altitude, above, heading, pitch }) => {
      const location = ground.locate(ground.position(lat, lon, altitude, above));
      const surface = surfaceUnder(ground, location);
      const foot = new THREE.Vector3(...ground.position(lat, lon, 0, "datum"));
      return { foot, surface, clearance: Math.max(location.height - surface, 0.1), heading, pitch };
    });
    const [start, end] = this.#ends;
    this.#angle = ground.body.flat ? 0 : start.foot.angleTo(end.foot);
    const top = Math.max(start.clearance, end.clearance, 0.7 * start.foot.distanceTo(end.foot));
    this.#logs = [start.clearance, top, end.clearance].map(Math.log);
    // The speed over the ground goes with a power of the altitude, so the camera is over its goal before it is low.
    for (let step = 0; step < 256; step++)
      this.#shares.push(this.#shares[step] + this.#clearanceAt((step + 0.5) / 256) ** 1.3);
    /** A duration that suits the flight's length. */
    this.seconds = clamp(0.75 * (2 * this.#logs[1] - this.#logs[0] - this.#logs[2]), 1.5, 14);
  }

  /** @param {number} time From 0 to 1. */
  #clearanceAt(time) {
    const [start, top, end] = this.#logs;
    // The rise and the fall join in a rounded top.
    const peak = (top - start + 0.5) / (2 * top - start - end + 1);
    const ease = (/** @type {number} */ share) => lerp(share, smoothstep(share, 0, 1), 0.7);
    return Math.exp(
      time < peak ? lerp(start, top, ease(time / peak)) : lerp(top, end, ease((time - peak) / (1 - peak))),
    );
  }

  /**
   * @param {number} time From 0 to 1.
   * @returns {{ position: THREE.Vector3, quaternion: THREE.Quaternion }}
   */
  at(time) {
    const ground = this.#ground;
    const [start, end] = this.#ends;
    const step = Math.min(Math.floor(time * 256), 255);
    const share = lerp(this.#shares[step], this.#shares[step + 1], time * 256 - step) / this.#shares[256];
    const foot = start.foot.clone().lerp(end.foot, share);
    if (this.#angle > 0.01) {
      const whole = new THREE.Quaternion().setFromUnitVectors(
        start.foot.clone().normalize(),
        end.foot.clone().normalize(),
      );
      foot
        .copy(start.foot)
        .applyQuaternion(new THREE.Quaternion().slerp(whole, share))
        .setLength(lerp(start.foot.length(), end.foot.length(), share));
    }
    const { lat, lon } = placeUnder(ground, foot);
    const clearance = this.#clearanceAt(time);
    const base = lerp(start.surface, end.surface, share);
    const height = Math.max(
      base + clearance,
      surfaceUnder(ground, { lat, lon, height: base + clearance }) + 0.3 * clearance,
    );

    // High above both ends, the camera looks down. It takes each end's pitch as it nears that end's altitude.
    const nearness = (/** @type {number} */ log) => 1 - smoothstep(Math.log(clearance) - log, 0, 11);
    const pitches = [lerp(-90, start.pitch, nearness(this.#logs[0])), lerp(-90, end.pitch, nearness(this.#logs[2]))];
    const pitch = lerp(pitches[0], pitches[1], smoothstep(time, 0, 0.7));
    const heading =
      start.heading +
      (THREE.MathUtils.euclideanModulo(end.heading - start.heading + 180, 360) - 180) * smoothstep(time, 0, 0.8);
    return {
      position: new THREE.Vector3(...ground.position(lat, lon, height, "datum")),
      quaternion: toThree(ground.rotation(lat, lon, { heading, pitch })),
    };
  }
}
