// Checks the types of arguments before they go to WebAssembly, which would turn a wrong one into 0 or NaN. The ranges are
// checked there.

/** @typedef {[number, number, number]} Vec3 */
/** @typedef {[number, number, number, number]} Quat A quaternion's x, y, z and w. */

/** @param {unknown} value */
export function described(value) {
  if (typeof value === "string") return `"${value.slice(0, 40)}"`;
  if (Array.isArray(value)) return `an array of ${Array.isArray(value[0]) ? "arrays" : "values that do not fit"}`;
  return typeof value === "object" && value !== null ? `of type ${value.constructor?.name}` : String(value);
}

/**
 * @param {string} name
 * @param {unknown} value
 */
export function number(name, value) {
  if (typeof value !== "number") throw new TypeError(`${name} is ${described(value)}: give a number`);
  return value;
}

/**
 * @param {string} name
 * @param {unknown} value
 */
export function whole(name, value) {
  if (!Number.isSafeInteger(value) || /** @type {number} */ (value) < 0)
    throw new TypeError(`${name} is ${described(value)}: give a whole number that is not negative`);
  return /** @type {number} */ (value);
}

/**
 * Returns a whole number that fits in 32 bits. A larger one is clamped, and so stays out of range instead of wrapping.
 * @param {string} name
 * @param {unknown} value
 */
export function index(name, value) {
  return Math.min(whole(name, value), 0x7fffffff);
}

/**
 * Returns an array of numbers whose length is a multiple of `each`.
 * @param {string} name
 * @param {ArrayLike<number>} values
 * @param {number} each
 * @returns {ArrayLike<number>}
 */
export function packed(name, values, each) {
  const isNumbers = Array.isArray(values)
    ? values.every((value) => typeof value === "number")
    : ArrayBuffer.isView(values) && "length" in values && typeof values[0] !== "bigint";
  if (!isNumbers)
    throw new TypeError(`${name} is ${described(values)}: give a typed array, or a flat array of numbers`);
  if (values.length % each !== 0) throw new TypeError(`${name} has ${values.length} numbers: give ${each} for each`);
  return values;
}

/**
 * Returns an array of exactly `length` numbers.
 * @param {string} name
 * @param {ArrayLike<number>} values
 * @param {number} length
 */
export function vector(name, values, length = 3) {
  if (packed(name, values, 1).length !== length)
    throw new TypeError(`${name} has ${values.length} numbers: give ${length}`);
  return values;
}

/**
 * Returns the index of a name.
 * @param {string} name
 * @param {unknown} value
 * @param {readonly string[]} choices
 */
export function choice(name, value, choices) {
  const found = choices.indexOf(/** @type {string} */ (value));
  if (found < 0) throw new TypeError(`${name} is ${described(value)}: give one of ${choices.join(", ")}`);
  return found;
}

/**
 * Fills in the defaults. It refuses an unknown key, and a value of another type than a default that is not undefined.
 * @template {object} T
 * @param {Partial<T>} given
 * @param {T} defaults
 * @returns {T}
 */
export function withDefaults(given, defaults) {
  if (typeof given !== "object" || given === null || Array.isArray(given))
    throw new TypeError(`the options are ${described(given)}: give an object`);
  const result = /** @type {Record<string, unknown>} */ ({ ...defaults });
  for (const [key, value] of Object.entries(given)) {
    if (!Object.hasOwn(defaults, key))
      throw new TypeError(`there is no option "${key}": the options are ${Object.keys(defaults).join(", ")}`);
    if (value === undefined) continue;
    if (result[key] !== undefined && typeof value !== typeof result[key])
      throw new TypeError(`the option "${key}" is ${described(value)}: give a ${typeof result[key]}`);
    result[key] = value;
  }
  return /** @type {T} */ (result);
}
