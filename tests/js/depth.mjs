// Compares the depth of the demo's picture with rays.

/**
 * Runs in the demo's page. It draws a frame without rocks and plants, which rays pass through. For a grid of pixels, it
 * returns the picture's distance, and those of the rays through the pixel and through the pixels `slack` above and below it.
 */
export function measureDepth(slack) {
  const { renderer, scene, camera, shown } = stage;
  shown.planet.traverse((object) => (object.visible &&= object.material?.name !== "stillpoint scatter"));
  renderer.render(scene, camera);

  // WebGL cannot read a depth buffer, so this copies it to a texture, and draws that into one of floats.
  const gl = renderer.getContext();
  const { drawingBufferWidth: width, drawingBufferHeight: height } = gl;
  const target = (format, attachment) => {
    gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
    gl.texStorage2D(gl.TEXTURE_2D, 1, format, width, height);
    for (const filter of [gl.TEXTURE_MIN_FILTER, gl.TEXTURE_MAG_FILTER])
      gl.texParameteri(gl.TEXTURE_2D, filter, gl.NEAREST);
    const framebuffer = gl.createFramebuffer();
    gl.bindFramebuffer(gl.DRAW_FRAMEBUFFER, framebuffer);
    gl.framebufferTexture2D(gl.DRAW_FRAMEBUFFER, attachment, gl.TEXTURE_2D, gl.getParameter(gl.TEXTURE_BINDING_2D), 0);
    return framebuffer;
  };
  gl.activeTexture(gl.TEXTURE0);
  const floats = target(gl.RGBA32F, gl.COLOR_ATTACHMENT0);
  target(gl.DEPTH24_STENCIL8, gl.DEPTH_STENCIL_ATTACHMENT);
  gl.blitFramebuffer(0, 0, width, height, 0, 0, width, height, gl.DEPTH_BUFFER_BIT, gl.NEAREST);
  const program = gl.createProgram();
  for (const [stageName, source] of [
    [
      gl.VERTEX_SHADER,
      "void main() { gl_Position = vec4(gl_VertexID == 1 ? 3 : -1, gl_VertexID == 2 ? 3 : -1, 0, 1); }",
    ],
    [
      gl.FRAGMENT_SHADER,
      "uniform highp sampler2D d; out highp vec4 o; void main() { o = texelFetch(d, ivec2(gl_FragCoord.xy), 0); }",
    ],
  ]) {
    const shader = gl.createShader(stageName);
    gl.shaderSource(shader, `#version 300 es\n${source}`);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
  }
  gl.linkProgram(program);
  gl.useProgram(program);
  gl.bindVertexArray(null);
  gl.bindFramebuffer(gl.FRAMEBUFFER, floats);
  gl.drawArrays(gl.TRIANGLES, 0, 3);
  const depths = new Float32Array(4 * width * height);
  gl.readPixels(0, 0, width, height, gl.RGBA, gl.FLOAT, depths);
  if (gl.getError() !== gl.NO_ERROR) throw new Error("the depth buffer could not be read");
  renderer.resetState();

  const focalLength = height / 2 / Math.tan((camera.fov * Math.PI) / 360);
  const ray = (x, y) =>
    camera.position.clone().set((x + 0.5 - width / 2) / focalLength, (y + 0.5 - height / 2) / focalLength, -1);
  const samples = [];
  for (let y = 3; y < height; y += 7) {
    for (let x = 3; x < width; x += 13) {
      const depth = depths[4 * (y * width + x)];
      const directions = [0, -slack, slack].flatMap((dy) =>
        ray(x, y + dy)
          .applyQuaternion(camera.quaternion)
          .toArray(),
      );
      const hits = shown.planet.ground.casts(camera.position.toArray(), directions, {
        water: true,
        spread: 0.1 / focalLength,
      });
      samples.push({
        drawn: depth === 1 ? Infinity : ((camera.far + 1) ** depth - 1) * ray(x, y).length(),
        rays: [...hits.distance],
        water: hits.water[0] === 1,
      });
    }
  }
  return samples;
}
