// Writes a world and a place into the fragment of a URL, which never goes to the server, and reads them back.

/** A link's world file may be this large, once it is decompressed. */
const MAX_FILE_BYTES = 2 ** 18;

/**
 * @typedef {object} Link
 * @property {string} preset
 * @property {string} [body]
 * @property {number} [seed]
 * @property {string} [text] The world file, if it has been edited.
 * @property {import("../src/three/planet.js").Pose} [pose]
 * @property {import("../src/three/controls.js").Mode} [mode]
 * @property {{ azimuth: number, elevation: number }} [sun]
 */

/** @param {string} text */
async function pack(text) {
  const stream = new Blob([text]).stream().pipeThrough(new CompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(stream).arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/** @param {string} packed */
async function unpack(packed) {
  const bytes = Uint8Array.from(atob(packed.replaceAll("-", "+").replaceAll("_", "/")), (letter) =>
    letter.charCodeAt(0),
  );
  let size = 0;
  const limit = new TransformStream({
    transform(chunk, controller) {
      if ((size += chunk.length) > MAX_FILE_BYTES) throw new Error("too large");
      controller.enqueue(chunk);
    },
  });
  return new Response(
    new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate")).pipeThrough(limit),
  ).text();
}

/** @param {Link} link */
export async function fragmentOf({ preset, body, seed, text, pose, mode, sun }) {
  const rounded = (/** @type {number} */ digits, /** @type {(number | undefined)[]} */ ...values) =>
    values.map((value) => Number(value?.toFixed(digits))).join(",");
  const fields = [`preset=${preset}`];
  if (body !== undefined) fields.push(`body=${encodeURIComponent(body)}`);
  if (seed !== undefined) fields.push(`seed=${seed}`);
  if (pose)
    fields.push(
      `at=${rounded(8, pose.lat, pose.lon)},${rounded(3, pose.altitude)}`,
      `look=${rounded(2, pose.heading, pose.pitch)}`,
    );
  if (mode) fields.push(`mode=${mode}`);
  if (sun) fields.push(`sun=${rounded(1, sun.azimuth, sun.elevation)}`);
  if (text !== undefined) fields.push(`file=${await pack(text)}`);
  return `#${fields.join("&")}`;
}

/**
 * Throws if the link is damaged.
 * @param {string} fragment
 * @returns {Promise<Link>}
 */
export async function readFragment(fragment) {
  const fields = new URLSearchParams(fragment.slice(1));
  const numbers = (/** @type {string} */ key, /** @type {number} */ count) => {
    const values = fields
      .get(key)
      ?.split(",")
      .map((value) => (value.trim() === "" ? NaN : Number(value)));
    if (values && (values.length !== count || !values.every(Number.isFinite)))
      throw new Error(`its "${key}" is not ${count} numbers`);
    return values;
  };
  const [at, look, sun] = [numbers("at", 3), numbers("look", 2) ?? [0, -90], numbers("sun", 2)];
  const file = fields.get("file");
  return {
    preset: fields.get("preset") ?? "terra",
    body: fields.get("body") ?? undefined,
    seed: numbers("seed", 1)?.[0],
    text:
      file === null
        ? undefined
        : await unpack(file).catch(() => Promise.reject(new Error("its world file is cut short, or is over 256 KiB"))),
    pose: at && { lat: at[0], lon: at[1], altitude: at[2], heading: look[0], pitch: look[1] },
    mode: /** @type {const} */ (["orbit", "fly", "walk"]).find((mode) => mode === fields.get("mode")),
    sun: sun && { azimuth: sun[0], elevation: sun[1] },
  };
}
