// The entry of "stillpoint/three".

export * from "./controls.js";
export * from "./planet.js";
