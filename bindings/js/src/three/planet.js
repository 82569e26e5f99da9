import * as THREE from "three";
import { SunLight } from "three/addons/lights/SunLight.js";
import { withDefaults } from "../checks.js";
import { STREAMING_DEFAULTS } from "../streaming.js";
import { openGround, StillpointError } from "../web.js";
import { fromThree, placeUnder, toThree } from "./axes.js";
import { FrameTimer } from "./frame_timer.js";
import { checkedPose } from "./pose.js";
import { SceneryGroup } from "./scenery_group.js";

/** @import { Ground } from "../ground.js" */
/** @typedef {import("./pose.js").Pose} Pose */

/** The scene's origin moves to the camera when that gets this many meters from it. */
const ORIGIN_STEP = 1000;
/** The camera's far plane is moved out to here, which costs nothing with logarithmic depth. */
const FAR = 1e11;
/** The ground's tone curve has about this gain in its middle. three.js divides a light's intensity by pi. */
const LIGHT_GAIN = 1.9 * Math.PI;

/**
 * A real-size planet in a three.js scene, with its ground, water, rocks, plants, sky and light.
 *
 * Its own axes are the body's, in meters from its center. Whatever stands on it or flies over it should be its child.
 * three.js multiplies matrices in doubles, so those children are as steady 6,000 km from the center as at it.
 */
export class Planet extends THREE.Group {
  /**
   * The sun. Angles are degrees clockwise from north and up from level wherever the camera is, so it is always that time
   * of day. A vector is a fixed direction on the planet's axes, and gives it a night side.
   * @type {{ azimuth: number, elevation: number } | THREE.Vector3}
   */
  sun = { azimuth: 150, elevation: 35 };
  /** The clock of the waves and the clouds, in seconds. `update` advances it. */
  time = 0;
  /** These two light your own meshes as the ground is lit. `update` sets their directions and colors. */
  sunLight = new SunLight();
  skyLight = new THREE.HemisphereLight();
  /** Whether all that the camera needs has loaded. */
  settled = false;
  /** The error of the drawn ground over the allowed error. After a jump, the ground is fit to show once it is 2 or less. */
  coarseness = Infinity;

  #renderer;
  #scenery;
  #group;
  #timer = new FrameTimer();
  #ownsGround = false;
  /** The rotation from east, up and south at the scene's origin to the planet's axes. */
  #local = new THREE.Quaternion();
  #centered = false;
  #listening = new AbortController();

  /**
   * Opens a world, and makes a planet that owns its ground.
   * @param {string} source A preset's name, or a world file's text.
   * @param {THREE.WebGLRenderer} renderer
   * @param {import("../api.js").GroundOptions & import("../scenery.js").SceneryOptions} [options]
   */
  static async open(source, renderer, options = {}) {
    /** @type {import("../api.js").GroundOptions} */
    const unset = { body: undefined, seed: undefined, name: undefined, workers: undefined };
    const { body, seed, name, workers, ...rest } = withDefaults(options, { ...unset, ...STREAMING_DEFAULTS });
    const ground = await openGround(source, { body, seed, name, workers });
    try {
      const planet = new Planet(ground, renderer, rest);
      planet.#ownsGround = true;
      return planet;
    } catch (error) {
      ground.free();
      throw error;
    }
  }

  /**
   * Makes a planet of a ground that stays yours to free.
   * @param {Ground} ground
   * @param {THREE.WebGLRenderer} renderer
   * @param {import("../scenery.js").SceneryOptions} [options]
   */
  constructor(ground, renderer, options = {}) {
    super();
    if (!renderer?.capabilities) throw new TypeError("give a planet its THREE.WebGLRenderer, as the second argument");
    if (!renderer.capabilities.logarithmicDepthBuffer) {
      throw new StillpointError(
        "a planet is seen from centimeters to thousands of kilometers: give it a renderer from new THREE.WebGLRenderer({ logarithmicDepthBuffer: true })",
      );
    }
    this.ground = ground;
    this.#renderer = renderer;
    this.#scenery = ground.scenery(options);
    this.#group = new SceneryGroup(this.#scenery, renderer);
    // Shadows show only if the renderer's shadow map is enabled.
    this.sunLight.castShadow = true;
    Object.assign(this.sunLight.shadow, { bias: -0.0001, normalBias: 0.05, radius: 1.5 });
    this.sunLight.shadow.mapSize.set(2048, 2048);
    this.sunLight.shadow.camera.far = 300;
    this.add(this.#group, this.sunLight, this.skyLight);
    // What belongs to a lost context can be deleted only until the context is restored.
    const reset = () => {
      this.#group.dispose();
      this.#scenery.resetTextures();
    };
    for (const event of ["webglcontextlost", "webglcontextrestored"])
      renderer.domElement.addEventListener(event, reset, { signal: this.#listening.signal });
  }

  /**
   * Makes an object a child of the planet, upright at a place, and returns it. The object may be the camera.
   * @template {THREE.Object3D} T
   * @param {T} object
   * @param {Pose} pose
   */
  place(object, pose) {
    if (!object?.isObject3D) throw new TypeError("give the object first, and then its pose");
    const { lat, lon, altitude, above, heading, pitch, roll, slope } = checkedPose(pose);
    const rotation = toThree(this.ground.rotation(lat, lon, { heading, pitch, roll }));
    if (slope > 0) {
      const up = new THREE.Vector3(0, 1, 0).applyQuaternion(toThree(this.ground.rotation(lat, lon)));
      rotation.premultiply(
        new THREE.Quaternion().setFromUnitVectors(up, new THREE.Vector3(...this.ground.normal(lat, lon, slope))),
      );
    }
    object.position.fromArray(this.ground.position(lat, lon, altitude, above));
    object.quaternion.copy(rotation);
    if (object.parent !== this) this.add(object);
    // A raycaster reads the world matrix, which three.js would not update before the next frame.
    object.updateWorldMatrix(true, true);
    return object;
  }

  /**
   * Returns the pose of an object that is anywhere in the scene, or of a point on the scene's axes, which is upright. The
   * altitude is above the ground, or above the water on it.
   * @param {THREE.Object3D | THREE.Vector3} object
   */
  poseOf(object) {
    const isPoint = object instanceof THREE.Vector3;
    if (!isPoint && !object?.isObject3D) throw new TypeError("give an Object3D or a Vector3, such as a hit's point");
    const own = isPoint ? undefined : this.#onOwnAxes(object);
    const { lat, lon, height } = placeUnder(
      this.ground,
      own?.position ?? this.worldToLocal(/** @type {THREE.Vector3} */ (object).clone()),
    );
    const attitude = own
      ? this.ground.attitude(lat, lon, fromThree(own.quaternion))
      : { heading: 0, pitch: 0, roll: 0 };
    return { lat, lon, altitude: height - this.ground.locate(this.ground.position(lat, lon)).height, ...attitude };
  }

  /** Whether the scene's origin has been put somewhere on the planet, by `centerOn` or by `update`. */
  get isCentered() {
    return this.#centered;
  }

  /**
   * Moves the planet so that a place is at the scene's origin, with x east, y up and z south. Use this for a camera that
   * is not on the planet. If the camera is the planet's descendant, `update` keeps the origin near it instead.
   * @param {Pose} pose
   */
  centerOn(pose) {
    const { lat, lon, altitude, above } = checkedPose(pose);
    this.#moveOrigin(new THREE.Vector3(...this.ground.position(lat, lon, altitude, above)));
  }

  /**
   * Streams what a camera sees. Call it once for each frame, after moving the camera and before rendering.
   * @param {THREE.PerspectiveCamera} camera
   * @param {number} seconds The time since the previous frame. By default it is measured.
   */
  update(camera, seconds = this.#timer.lap()) {
    this.#stream(camera, seconds, this.time + seconds);
    this.time += seconds;
  }

  /**
   * Resolves when all that the camera needs has loaded, as for a screenshot or the end of a loading screen.
   * @param {THREE.PerspectiveCamera} camera
   * @param {number} [coarseness] If this is given, it resolves as soon as the ground is no coarser than this.
   */
  async settle(camera, coarseness = 0) {
    for (;;) {
      // A long frame time finishes each morph at once.
      this.#stream(camera, 10, this.time);
      if (this.settled || this.coarseness <= coarseness) return;
      await this.ground.idle();
    }
  }

  /**
   * Lets a `THREE.Raycaster` hit the exact ground and the water, whether or not they are drawn.
   * @param {THREE.Raycaster} raycaster
   * @param {THREE.Intersection[]} intersections
   */
  raycast(raycaster, intersections) {
    const ray = raycaster.ray.clone().applyMatrix4(this.matrixWorld.clone().invert());
    const options = { range: raycaster.far - raycaster.near, water: true };
    const hit = this.ground.cast(
      ray.at(raycaster.near, new THREE.Vector3()).toArray(),
      ray.direction.toArray(),
      options,
    );
    if (!hit) return;
    const point = new THREE.Vector3(...hit.position).applyMatrix4(this.matrixWorld);
    intersections.push({
      distance: raycaster.near + hit.distance,
      point,
      normal: new THREE.Vector3(...hit.normal),
      object: this,
    });
  }

  /** Frees the planet's memory and its ground, if it opened that, and removes it from the scene. Your meshes are yours to dispose of. */
  dispose() {
    this.#listening.abort();
    this.#group.dispose();
    this.sunLight.dispose();
    this.#scenery.free();
    if (this.#ownsGround) this.ground.free();
    this.removeFromParent();
  }

  /** @param {THREE.Object3D} object */
  #onOwnAxes(object) {
    this.updateWorldMatrix(true, false);
    object.updateWorldMatrix(true, false);
    const matrix =
      object.parent === this ? object.matrix : this.matrixWorld.clone().invert().multiply(object.matrixWorld);
    const pose = { position: new THREE.Vector3(), quaternion: new THREE.Quaternion() };
    matrix.decompose(pose.position, pose.quaternion, new THREE.Vector3());
    return pose;
  }

  /** @param {THREE.Vector3} origin On the planet's axes. */
  #moveOrigin(origin) {
    const { lat, lon } = placeUnder(this.ground, origin);
    this.#local = toThree(this.ground.rotation(lat, lon));
    this.quaternion.copy(this.#local).invert();
    this.position.copy(origin).applyQuaternion(this.quaternion).negate();
    this.#centered = true;
    this.updateWorldMatrix(true, true);
  }

  /**
   * Returns the direction toward the sun, on the planet's axes.
   * @param {THREE.Vector3} eye
   */
  #towardSun(eye) {
    if (this.sun instanceof THREE.Vector3) return this.sun.clone().normalize();
    if (typeof this.sun?.azimuth !== "number" || typeof this.sun.elevation !== "number")
      throw new TypeError("give the sun as { azimuth, elevation }, or as a THREE.Vector3");
    const { degToRad, smoothstep } = THREE.MathUtils;
    const sun = new THREE.Vector3().setFromSphericalCoords(
      1,
      degToRad(90 - this.sun.elevation),
      degToRad(180 - this.sun.azimuth),
    );
    // From orbit, a low sun would leave half of the globe dark.
    const { flat, radius } = this.ground.body;
    if (!flat) sun.y += 0.6 * smoothstep(eye.length() / radius - 1, 0.1, 1.5);
    return sun.normalize().applyQuaternion(this.#local);
  }

  /**
   * @param {THREE.PerspectiveCamera} camera
   * @param {number} seconds
   * @param {number} time
   */
  #stream(camera, seconds, time) {
    if (!camera?.isPerspectiveCamera) throw new TypeError("a planet needs a THREE.PerspectiveCamera");
    let isAboard = false;
    camera.traverseAncestors((ancestor) => (isAboard ||= ancestor === this));
    if (!isAboard && !this.#centered)
      throw new StillpointError(
        "the camera is nowhere on the planet: call planet.place(camera, pose), or planet.centerOn(pose)",
      );
    const { position, quaternion } = this.#onOwnAxes(camera);
    if (isAboard && (!this.#centered || position.clone().applyMatrix4(this.matrix).length() > ORIGIN_STEP))
      this.#moveOrigin(position);
    if (camera.far < FAR) Object.assign(camera, { far: FAR }).updateProjectionMatrix();

    const height = Math.max(this.#renderer.getDrawingBufferSize(new THREE.Vector2()).y, 1);
    const lens = { fov: camera.getEffectiveFOV(), width: Math.max(Math.round(height * camera.aspect), 1), height };
    const sun = this.#towardSun(position);
    const frame = this.#scenery.update(
      { position: position.toArray(), rotation: fromThree(quaternion), ...lens },
      { sun: sun.toArray(), time },
      seconds,
    );
    // The library rounds the camera to its grid of 15 µm, and measures from there.
    this.#group.position.copy(position).multiplyScalar(65536).round().divideScalar(65536);
    this.#group.show(frame, this.sunLight.shadow.camera.far);
    this.#setLights(frame, sun);
    this.settled = frame.settled;
    this.coarseness = frame.coarseness;
  }

  /**
   * @param {import("../scenery.js").SceneryFrame} frame
   * @param {THREE.Vector3} sun
   */
  #setLights({ sunlight, skylight }, sun) {
    // Both lights shine from their positions toward the scene's origin.
    const origin = this.worldToLocal(new THREE.Vector3());
    const up = new THREE.Vector3(0, 1, 0).applyQuaternion(this.#local);
    this.sunLight.position.copy(origin).addScaledVector(sun, ORIGIN_STEP);
    this.skyLight.position.copy(origin).addScaledVector(up, ORIGIN_STEP);
    this.sunLight.intensity = this.skyLight.intensity = LIGHT_GAIN;
    this.sunLight.color.fromArray(sunlight);
    // This follows the ambient light of `model_radiance` in the reference shaders.
    const bounce = 0.02 + 0.14 * Math.max(sun.dot(up), 0);
    const below = sunlight.map((value, k) => value * bounce + 0.2 * skylight[k]);
    this.skyLight.groundColor.fromArray(below);
    this.skyLight.color.fromArray(skylight.map((value, k) => 1.6 * value + 0.3 * below[k]));
  }
}
