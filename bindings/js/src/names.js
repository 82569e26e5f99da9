// The names of the values that batch results give as numbers. A number is an index into its list.

export const presets = /** @type {const} */ (["terra", "earthlike", "moon", "desert", "flat", "system"]);
export const surfaceTypes = /** @type {const} */ (["sand", "grass", "forest", "snow", "soil", "rock"]);
export const waterKinds = /** @type {const} */ (["none", "sea", "lake", "river"]);
export const scatterKinds = /** @type {const} */ ([
  "rock",
  "conifer",
  "broadleaf",
  "bush",
  "palm",
  "scrub",
  "cactus",
  "acacia",
  "birch",
  "kapok",
  "oak",
  "pine",
  "spruce",
  "model",
]);

/** @typedef {(typeof surfaceTypes)[number]} SurfaceType */
/** @typedef {(typeof scatterKinds)[number]} ScatterKind */
