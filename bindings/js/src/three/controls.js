import * as THREE from "three";
import { choice } from "../checks.js";
import { placeUnder, toThree } from "./axes.js";
import { Flight, surfaceUnder } from "./flight.js";
import { FrameTimer } from "./frame_timer.js";
import { Input } from "./input.js";

/** @import { Gestures } from "./input.js" */
/** @typedef {"orbit" | "fly" | "walk"} Mode */

const { clamp, degToRad } = THREE.MathUtils;
const EYE_HEIGHT = 1.7;
/** In orbit and fly modes, the camera stays this many meters above the ground and the water. */
const MIN_CLEARANCE = 1;
const WALK_SPEED = 3;
const JUMP_SPEED = 4.5;
/** Holding Shift multiplies a speed by this. */
const FAST = 3;

/**
 * Returns a pose over the first viewpoint. From it, a globe fits the narrower side of the picture.
 * @param {import("../ground.js").Ground} ground
 * @param {THREE.PerspectiveCamera} camera
 */
function overview({ body, viewpoints }, camera) {
  const { lat, lon, heading } = viewpoints[0] ?? { lat: body.flat ? 0 : 20, lon: 0, heading: 0 };
  if (body.flat) return { lat, lon, altitude: Math.min(body.radius / 2, 1500), heading, pitch: -20 };
  const tangent = Math.tan(degToRad(camera.getEffectiveFOV() / 2)) * Math.min(camera.aspect, 1) * 0.8;
  return { lat, lon, altitude: body.radius / Math.sin(Math.atan(tangent)) - body.radius, pitch: -90 };
}

/**
 * Moves a camera around a planet with a mouse, keys and touch. It makes the camera a child of the planet, and takes its pose
 * anew in each frame, so `planet.place(camera, pose)` is a teleport.
 */
export class PlanetControls {
  /** While this is false, the user's input is ignored. */
  enabled = true;

  #planet;
  #camera;
  #input;
  #timer = new FrameTimer();
  /** @type {Mode} */
  #mode = "orbit";
  /** @type {{ path: Flight, time: number, seconds: number, done: (arrived: boolean) => void } | undefined} */
  #flight;
  /** A walker's upward speed, or undefined while it is on the ground. @type {number | undefined} */
  #rising;

  // The camera's pose, on the planet's axes. `right` is level, and the pitch is in radians.
  #up = new THREE.Vector3();
  #right = new THREE.Vector3();
  #forward = new THREE.Vector3();
  #pitch = 0;
  #clearance = 0;

  /**
   * A camera that is not yet the planet's child starts high above it, unless the planet is centered, and then it stays.
   * @param {import("./planet.js").Planet} planet
   * @param {THREE.PerspectiveCamera} camera
   * @param {HTMLElement} element The element that takes the pointer's input, which is usually the canvas.
   */
  constructor(planet, camera, element) {
    if (!planet?.isObject3D) throw new TypeError("give a Planet first: await the promise that Planet.open returns");
    this.#planet = planet;
    this.#camera = camera;
    this.#input = new Input(element);
    if (camera.parent === planet) return;
    if (planet.isCentered) planet.attach(camera);
    else planet.place(camera, overview(planet.ground, camera));
  }

  get mode() {
    return this.#mode;
  }

  /** Walking starts on the ground below the camera. */
  set mode(mode) {
    choice("the mode", mode, ["orbit", "fly", "walk"]);
    if (mode === "walk" && this.#mode !== "walk") {
      this.#endFlight(false);
      const { lat, lon, heading, pitch } = this.#planet.poseOf(this.#camera);
      this.#planet.place(this.#camera, { lat, lon, altitude: EYE_HEIGHT, heading, pitch: pitch < -45 ? 0 : pitch });
      this.#rising = undefined;
    }
    this.#mode = mode;
    this.#input.hasStick = mode !== "orbit";
  }

  /**
   * Flies the camera to a pose, in fly mode if it was walking. Any input from the user stops it.
   * @param {import("./planet.js").Pose} pose
   * @param {number} [seconds] The default suits the flight's length.
   * @returns {Promise<boolean>} Whether it arrived.
   */
  flyTo(pose, seconds) {
    const path = new Flight(this.#planet.ground, this.#planet.poseOf(this.#camera), pose);
    this.#endFlight(false);
    if (this.#mode === "walk") this.mode = "fly";
    return new Promise((done) => (this.#flight = { path, time: 0, seconds: seconds ?? path.seconds, done }));
  }

  /**
   * Moves the camera. Call it once for each frame, before `planet.update`.
   * @param {number} seconds The time since the previous frame. By default it is measured.
   */
  update(seconds = this.#timer.lap()) {
    const gestures = this.#input.take();
    const { drag, turn, zoom, move } = gestures;
    const isActive = this.enabled && [drag.x, drag.y, turn.x, turn.y, zoom, ...Object.values(move)].some(Boolean);
    if (isActive) this.#endFlight(false);
    if (this.#flight) return this.#followFlight(this.#flight, seconds);
    if (!this.enabled || (!isActive && this.#mode !== "walk")) return;

    const camera = this.#camera;
    this.#aim(
      new THREE.Vector3(1, 0, 0).applyQuaternion(camera.quaternion),
      new THREE.Vector3(0, 0, -1).applyQuaternion(camera.quaternion),
    );
    // A tab that was in the background reports one very long frame.
    seconds = Math.min(seconds, 0.25);
    if (this.#mode === "orbit") this.#orbit(gestures, seconds);
    else if (this.#mode === "fly") this.#fly(gestures, seconds);
    else this.#walk(gestures, seconds);
    const view = this.#view();
    camera.quaternion.setFromRotationMatrix(
      new THREE.Matrix4().makeBasis(this.#right, this.#right.clone().cross(view), view.negate()),
    );
  }

  dispose() {
    this.#endFlight(false);
    this.#input.dispose();
  }

  /** @param {boolean} arrived */
  #endFlight(arrived) {
    this.#flight?.done(arrived);
    this.#flight = undefined;
  }

  /**
   * @param {{ path: Flight, time: number, seconds: number }} flight
   * @param {number} seconds
   */
  #followFlight(flight, seconds) {
    flight.time += seconds;
    const time = flight.time < flight.seconds ? flight.time / flight.seconds : 1;
    const { position, quaternion } = flight.path.at(time);
    this.#camera.position.copy(position);
    this.#camera.quaternion.copy(quaternion);
    if (time === 1) this.#endFlight(true);
  }

  #view() {
    return this.#forward.clone().multiplyScalar(Math.cos(this.#pitch)).addScaledVector(this.#up, Math.sin(this.#pitch));
  }

  /**
   * Finds the level axes at the camera's position. Carrying `right` along, instead of a heading, works over the poles.
   * @param {THREE.Vector3} right
   * @param {THREE.Vector3} [view] If it is given, the pitch follows it. Otherwise the pitch is kept.
   */
  #aim(right, view) {
    const { ground } = this.#planet;
    const location = placeUnder(ground, this.#camera.position);
    this.#clearance = location.height - surfaceUnder(ground, location);
    this.#up.set(0, 1, 0).applyQuaternion(toThree(ground.rotation(location.lat, location.lon)));
    this.#forward.crossVectors(this.#up, right).normalize();
    this.#right.crossVectors(this.#forward, this.#up);
    if (view) this.#pitch = clamp(Math.atan2(view.dot(this.#up), view.dot(this.#forward)), -Math.PI / 2, Math.PI / 2);
  }

  /**
   * Moves along the level, and then up, so that a long step follows the planet's curve.
   * @param {number} right
   * @param {number} forward
   * @param {number} up
   */
  #step(right, forward, up) {
    const { ground } = this.#planet;
    const { position } = this.#camera;
    const height = Math.min(placeUnder(ground, position).height + up, 100 * ground.body.radius);
    position.addScaledVector(this.#right, right).addScaledVector(this.#forward, forward);
    const { lat, lon } = placeUnder(ground, position);
    position.fromArray(ground.position(lat, lon, height, "datum"));
    this.#aim(this.#right.clone());
  }

  /** @param {number} least */
  #stayAbove(least) {
    if (this.#clearance < least) this.#step(0, 0, least - this.#clearance);
  }

  /**
   * Turns the camera as if the picture were dragged.
   * @param {Gestures} gestures
   */
  #look({ drag, turn }) {
    const radians = 1.5 * degToRad(this.#camera.getEffectiveFOV());
    this.#aim(this.#right.clone().applyAxisAngle(this.#up, (drag.x + turn.x) * radians));
    this.#pitch = clamp(this.#pitch + (drag.y + turn.y) * radians, -Math.PI / 2, Math.PI / 2);
  }

  /**
   * @param {Gestures} gestures
   * @param {number} seconds
   */
  #orbit({ drag, turn, zoom, move, fast }, seconds) {
    const { position } = this.#camera;
    const { flat, radius } = this.#planet.ground.body;
    const clearance = Math.max(this.#clearance, MIN_CLEARANCE);
    // The pivot is about where the middle of the picture meets the ground.
    const distance = clearance / Math.max(-Math.sin(this.#pitch), 0.25);
    if (turn.x !== 0 || turn.y !== 0) {
      const pivot = position.clone().addScaledVector(this.#view(), distance);
      const tilt = clamp(this.#pitch - 3 * turn.y, -Math.PI / 2, Math.max(this.#pitch, 0)) - this.#pitch;
      const rotation = new THREE.Quaternion().setFromAxisAngle(this.#up, -3 * turn.x);
      rotation.multiply(new THREE.Quaternion().setFromAxisAngle(this.#right, tilt));
      position.sub(pivot).applyQuaternion(rotation).add(pivot);
      this.#aim(this.#right.clone().applyQuaternion(rotation), this.#view().applyQuaternion(rotation));
    }
    // The ground follows the pointer. The camera is farther from the center than the ground, and so moves faster.
    const span =
      2 *
      Math.tan(degToRad(this.#camera.getEffectiveFOV() / 2)) *
      Math.min(distance, 3 * radius) *
      (flat ? 1 : position.length() / radius);
    const keys = 0.6 * seconds * (fast ? FAST : 1);
    this.#step((move.right * keys - drag.x) * span, (move.forward * keys + drag.y) * span, 0);

    const closer = 1 - Math.exp(clamp(2 * move.up * keys - zoom, -2, 2));
    // Backing far away turns the camera toward the planet, which would otherwise slide out of the picture.
    const turning = closer < 0 ? Math.min(-closer, 1) * clamp((4 * clearance) / radius, 0, 1) : 0;
    this.#step(0, closer * distance * Math.cos(this.#pitch) * (1 - turning), -closer * clearance);
    this.#pitch += (-Math.PI / 2 - this.#pitch) * turning;
    this.#stayAbove(MIN_CLEARANCE);
  }

  /**
   * @param {Gestures} gestures
   * @param {number} seconds
   */
  #fly(gestures, seconds) {
    const { move, zoom, fast } = gestures;
    this.#look(gestures);
    // The speed goes with the altitude, so orbit and the ground are both a few seconds away.
    const scale = 10 + Math.max(this.#clearance, 0);
    const meters = scale * Math.min(seconds * (fast ? FAST : 1), 0.5);
    const along = move.forward * meters + scale * clamp(zoom, -1, 0.7);
    this.#step(move.right * meters, along * Math.cos(this.#pitch), along * Math.sin(this.#pitch) + move.up * meters);
    this.#stayAbove(MIN_CLEARANCE);
  }

  /**
   * @param {Gestures} gestures
   * @param {number} seconds
   */
  #walk(gestures, seconds) {
    const { move, fast } = gestures;
    this.#look(gestures);
    const { ground } = this.#planet;
    const meters = (WALK_SPEED * seconds * (fast ? FAST : 1)) / Math.max(Math.hypot(move.right, move.forward), 1);
    if (move.up > 0) this.#rising ??= JUMP_SPEED;
    if (this.#rising !== undefined) this.#rising -= ground.body.gravity * seconds;
    if (move.right !== 0 || move.forward !== 0 || this.#rising !== undefined)
      this.#step(move.right * meters, move.forward * meters, (this.#rising ?? 0) * seconds);

    // A walker wades, and swims where the water is deep.
    const { lat, lon } = placeUnder(ground, this.#camera.position);
    const drop = this.#clearance - Math.max(EYE_HEIGHT - (ground.water(lat, lon)?.depth ?? 0), 0.35);
    const isFalling = drop > (this.#rising === undefined ? 1.5 * meters + 0.05 : 0);
    this.#rising = isFalling ? (this.#rising ?? 0) : undefined;
    if (!isFalling && Math.abs(drop) > 1e-3) this.#step(0, 0, -drop);
  }
}
