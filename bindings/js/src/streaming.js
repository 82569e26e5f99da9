/**
 * The options that a view and a scenery have in common.
 * @typedef {object} StreamingOptions
 * @property {number} [pixelError] The largest error to allow in the drawn ground, in pixels. The default is 2.
 * @property {number} [morphSeconds] The duration of a change in detail. The default is 0.2.
 * @property {number} [scatterRange] A factor from 0 to 4 on the distances to which rocks and plants are drawn.
 * @property {number} [memoryBudget] Bytes for cached patches, at least 16 MiB. The default is 384 MiB.
 */

export const STREAMING_DEFAULTS = { pixelError: 2, morphSeconds: 0.2, scatterRange: 1, memoryBudget: 384 * 2 ** 20 };
