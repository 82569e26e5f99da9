import * as THREE from "three";
import { Planet, PlanetControls } from "../src/three/index.js";
import { NotFoundError } from "../src/web.js";
import { Resolution } from "./resolution.js";

/** The canvas, with the planet that it shows and the controls that move its camera. */
export class Stage {
  scene = new THREE.Scene();
  camera = new THREE.PerspectiveCamera(60, innerWidth / innerHeight, 0.1);
  /** @type {{ planet: Planet, controls: PlanetControls } | undefined} */
  shown;

  #resolution;
  #options;
  #size = "";

  /**
   * Throws if the browser has no WebGL 2.
   * @param {HTMLCanvasElement} canvas
   */
  constructor(canvas) {
    // A browser refuses this context if it would be drawn in software.
    const probe = document.createElement("canvas").getContext("webgl2", { failIfMajorPerformanceCaveat: true });
    const name = probe?.getParameter(
      probe.getExtension("WEBGL_debug_renderer_info")?.UNMASKED_RENDERER_WEBGL ?? probe.RENDERER,
    );
    const isSlow = !probe || /SwiftShader|llvmpipe/.test(name);
    probe?.getExtension("WEBGL_lose_context")?.loseContext();
    const isPhone = matchMedia("(pointer: coarse)").matches;
    this.renderer = new THREE.WebGLRenderer({ canvas, antialias: !isSlow, logarithmicDepthBuffer: true });
    this.renderer.shadowMap.enabled = !isSlow && !isPhone;
    this.#resolution = new Resolution(isSlow);
    this.#options = isSlow || isPhone ? { pixelError: 3, scatterRange: 0.6, memoryBudget: 128 * 2 ** 20 } : {};
  }

  /**
   * Opens a world. The planet is not shown until it is passed to `show`.
   * @param {string} text
   * @param {string} [body] If the world has no body of this name, its first is opened.
   * @returns {Promise<Planet>}
   */
  open(text, body) {
    return Planet.open(text, this.renderer, { ...this.#options, body }).catch((error) => {
      if (body !== undefined && error instanceof NotFoundError) return this.open(text);
      throw error;
    });
  }

  /**
   * Resolves when a planet's ground is fit to show from a pose.
   * @param {Planet} planet
   * @param {import("../src/three/planet.js").Pose} pose
   */
  async prepare(planet, pose) {
    this.#fit(0);
    const standIn = planet.place(this.camera.clone(), pose);
    await planet.settle(standIn, 2);
    standIn.removeFromParent();
  }

  /**
   * Replaces the planet.
   * @param {Planet} planet
   * @param {import("../src/three/planet.js").Pose} [pose] The default is high above it.
   */
  show(planet, pose) {
    if (pose) planet.place(this.camera, pose);
    const old = this.shown;
    old?.controls.dispose();
    old?.planet.removeFromParent();
    this.scene.add(planet);
    this.shown = { planet, controls: new PlanetControls(planet, this.camera, this.renderer.domElement) };
    // The old planet goes after the new one has been drawn, so that its compiled shaders are reused.
    if (old) this.draw(0);
    old?.planet.dispose();
    return this.shown;
  }

  /** @param {number} seconds The time since the previous frame. */
  #fit(seconds) {
    const ratio = this.#resolution.ratioAfter(seconds);
    const size = `${innerWidth} ${innerHeight} ${ratio}`;
    if (size !== this.#size) {
      this.#size = size;
      this.renderer.setDrawingBufferSize(innerWidth, innerHeight, ratio);
      this.camera.aspect = innerWidth / innerHeight;
      this.camera.updateProjectionMatrix();
    }
  }

  /** @param {number} seconds The time since the previous frame. */
  draw(seconds) {
    if (!this.shown) return;
    this.#fit(seconds);
    this.shown.controls.update(seconds);
    this.shown.planet.update(this.camera, seconds);
    this.renderer.render(this.scene, this.camera);
  }
}
