// The golden hashes of tests/ground/one_ground_test.cpp, with the random places and the hash function that they come from.

/** For each preset's first body, this has its ground hash, and the hash of its heights at `goldenPlaces`. */
export const GOLDEN = {
  earthlike: { ground: "1157c8a8f793cdd2", heights: "bebdd928f3f80205" },
  moon: { ground: "4aeb9a8d1c3770a7", heights: "3765c003a3ee0b9d" },
  desert: { ground: "44d12f1c0b62163d", heights: "c8f788c4600c8f32" },
  flat: { ground: "8a6c01be364f82c3", heights: "e9582929771d6849" },
  terra: { ground: "41291180d9c28756", heights: "9be35368bb8ebd89" },
};

/** This is `Hasher::add_bits` of src/base/random.h. */
function mixed(state, bits) {
  let x = BigInt.asUintN(64, (state ^ bits) + 0x9e3779b97f4a7c15n);
  x = BigInt.asUintN(64, (x ^ (x >> 30n)) * 0xbf58476d1ce4e5b9n);
  x = BigInt.asUintN(64, (x ^ (x >> 27n)) * 0x94d049bb133111ebn);
  return x ^ (x >> 31n);
}

/** Returns the hash of all the bits of some heights. */
export function hashOfHeights(heights) {
  return new BigUint64Array(Float64Array.from(heights, (height) => height + 0).buffer).reduce(mixed, 0n).toString(16);
}

/** Returns seeded places on a body, as pairs in one array. */
export function goldenPlaces({ flat, radius }, count = 20000) {
  const seed = mixed(0n, 1n);
  return Float64Array.from({ length: 2 * count }, (_, k) => {
    const limit = flat ? 1 : k % 2 === 0 ? 90 : 180;
    return (-limit + 2 * limit * (Number(mixed(seed, BigInt(k)) >> 11n) * 2 ** -53)) * (flat ? radius : 1);
  });
}

/** Writes places as a point list. */
export function pointList(places, flat) {
  const rows = Array.from({ length: places.length / 2 }, (_, k) => `${places[2 * k]},${places[2 * k + 1]}\n`);
  return `${flat ? "x,y" : "lat,lon"}\n${rows.join("")}`;
}
