// Wraps the reference shaders in three.js materials, by defining the three functions that they leave to their host.

import * as THREE from "three";

const VERTEX = /* glsl */ `
#include <common>
#include <shadowmap_pars_vertex>
out float view_depth;

vec4 host_project(vec4 offset) {
  vec4 mvPosition = modelViewMatrix * offset;
  vec4 clip = projectionMatrix * mvPosition;
  view_depth = clip.w;
#if defined(SKY)
  clip.z = clip.w;
#elif !defined(SHADOW_PASS)
  // The fragment shader writes the depth, so z serves only to clip. This keeps the near plane, and has no far plane for
  // rounding to cross.
  clip.z = 0.5 * clip.w - 1.5 * projectionMatrix[3][2] / (projectionMatrix[2][2] - 1.0);
  vec4 worldPosition = modelMatrix * offset;
  vec3 transformedNormal = vec3(0.0);
#include <shadowmap_vertex>
#endif
  return clip;
}
`;

const FRAGMENT = /* glsl */ `
#include <common>
#include <lights_pars_begin>
#include <shadowmap_pars_fragment>
#include <shadowmask_pars_fragment>
uniform float logDepthBufFC;
in float view_depth;

float host_shadow() {
#ifdef SKY
  return 1.0;
#else
  return getShadowMask();
#endif
}

void host_write(vec3 color, float nearer) {
  gl_FragColor = linearToOutputTexel(vec4(color, 1.0));
#ifndef SKY
  gl_FragDepth = log2(1.0 + view_depth * nearer) * logDepthBufFC * 0.5;
#endif
}
`;

const SHADOW_FRAGMENT = /* glsl */ `
float host_shadow() { return 1.0; }
void host_write(vec3 color, float nearer) { gl_FragColor = vec4(color, 1.0); }
`;

/**
 * @param {import("../scenery.js").Scenery} scenery
 * @param {import("../scenery.js").ShaderProgram} program
 * @param {Record<string, THREE.IUniform>} uniforms The scenery's, which all of its materials share.
 * @param {boolean} forShadows Whether the material is for drawing into a shadow map.
 */
export function sceneryMaterial(scenery, program, uniforms, forShadows = false) {
  const isSky = program === "sky";
  const fragment = scenery.shader(program, "fragment");
  return new THREE.ShaderMaterial({
    name: `stillpoint ${program}`,
    defines: isSky ? { SKY: 1 } : forShadows ? { SHADOW_PASS: 1 } : {},
    uniforms: { ...THREE.UniformsUtils.clone(THREE.UniformsLib.lights), ...uniforms },
    vertexShader: VERTEX + scenery.shader(program, "vertex"),
    fragmentShader: forShadows ? SHADOW_FRAGMENT + fragment : FRAGMENT + fragment,
    lights: !isSky && !forShadows,
    // A graphics card may cull a sliver of ground that is almost edge on, and leave a pinhole.
    side: THREE.DoubleSide,
    depthWrite: !isSky,
    toneMapped: false,
  });
}
