// Finds a place to stand, on any world.

/** @import { Ground } from "../src/web.js" */
/** @import { Pose } from "../src/three/planet.js" */

const EYE_HEIGHT = 1.7;

/**
 * Returns a place on the bank of one of the larger rivers near a place, looking along the water, if there is one.
 * @param {Ground} ground
 * @param {number} lat
 * @param {number} lon
 * @returns {Pose | undefined}
 */
function riverBank(ground, lat, lon) {
  const extent = Math.min(20000, ground.body.radius / 4);
  const reaches = ground.rivers({ lat, lon, extent }, extent ** 2 / 8).sort((a, b) => b.width - a.width);
  for (const { points, width } of reaches.slice(0, 20)) {
    const middle = 3 * Math.floor(points.length / 6);
    const [riverLat, riverLon] = points.subarray(middle);
    const water = ground.water(riverLat, riverLon);
    if (water?.kind !== "river") continue;
    const flow = Math.atan2(water.flowEast, water.flowNorth);
    for (let meters = width / 2; meters < 2 * width + 20; meters += width / 10 + 1) {
      // This is to the right of the current.
      const [east, north] = [meters * Math.cos(flow), -meters * Math.sin(flow)];
      const degrees = 180 / Math.PI / ground.body.radius;
      const bank = ground.body.flat
        ? { lat: riverLat + east, lon: riverLon + north }
        : { lat: riverLat + north * degrees, lon: riverLon + (east * degrees) / Math.cos((riverLat * Math.PI) / 180) };
      if (ground.height(bank.lat, bank.lon) > water.level + 0.5)
        return { ...bank, altitude: EYE_HEIGHT, heading: (flow * 180) / Math.PI - 35, pitch: -3 };
    }
  }
  return undefined;
}

/**
 * Returns the world's lowest viewpoint if that is on foot. Otherwise it searches outward from a place for dry land, and
 * prefers the bank of a river.
 * @param {Ground} ground
 * @param {Pose} from
 * @returns {Pose & { sun?: { azimuth: number, elevation: number } | null }}
 */
export function landingPlace(ground, from) {
  const onFoot = ground.viewpoints.find(({ altitude }) => altitude < 5);
  if (onFoot) return onFoot;
  const { flat, radius } = ground.body;
  const dry = [];
  for (let k = 0; k < 300 && dry.length < 8; k++) {
    // The places lie on a spiral with the golden angle.
    const [spread, angle] = [Math.sqrt(k / 300), k * 2.39996];
    const lat = flat
      ? 0.7 * radius * spread * Math.cos(angle)
      : Math.max(-60, Math.min(from.lat + 50 * spread * Math.cos(angle), 60));
    const lon = flat ? 0.7 * radius * spread * Math.sin(angle) : from.lon + 180 * spread * Math.sin(angle);
    if (ground.water(lat, lon)) continue;
    const bank = riverBank(ground, lat, lon);
    if (bank) return bank;
    dry.push({ lat, lon });
  }
  return { ...(dry[0] ?? { lat: from.lat, lon: from.lon }), altitude: EYE_HEIGHT };
}
