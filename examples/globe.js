// Flies over a Stillpoint world in CesiumJS, from a server or from an export. In the folder above this one:
//
//   npm install cesium@1.140.0
//   python3 -m http.server 8000 --bind 127.0.0.1
//   stillpoint serve earthlike --allow-origin http://127.0.0.1:8000
//
// Then open http://127.0.0.1:8000/examples/globe.html. Add any of these settings after a #, separated by &:
//
//   server=URL, body=NAME, token=TOKEN    tiles on demand (default: http://127.0.0.1:7420)
//   terrain=URL                           the folder of `export terrain`
//   tileset=URL                           the tileset.json of `export 3dtiles`
//   at=LAT,LON,HEIGHT,HEADING,PITCH       the camera, in degrees and meters above the datum

const Cesium = /** @type {typeof import("cesium")} */ (Reflect.get(window, "Cesium"));
const options = new URLSearchParams(location.hash.slice(1));

/**
 * @typedef {object} Scenery
 * @property {import("cesium").TerrainProvider} [terrain]
 * @property {import("cesium").ImageryProvider} [imagery]
 * @property {import("cesium").Cesium3DTileset} [tileset]
 */

/**
 * Neither tile format records the body's size, so Stillpoint adds it. Cesium needs it before it reads a tile.
 * @param {[number, number, number]} radii
 */
function useEllipsoid(radii) {
  const own = new Cesium.Ellipsoid(...radii);
  if (!own.radii.equalsEpsilon(Cesium.Ellipsoid.WGS84.radii, 0, 0.01)) Cesium.Ellipsoid.default = own;
}

/** @param {import("cesium").Resource} folder */
async function terrainIn(folder) {
  folder.appendForwardSlash();
  useEllipsoid((await folder.getDerivedResource({ url: "layer.json" }).fetchJson()).ellipsoid);
  return Cesium.CesiumTerrainProvider.fromUrl(folder, {
    requestVertexNormals: true,
    ellipsoid: Cesium.Ellipsoid.default,
  });
}

/**
 * @param {string} url
 * @returns {Promise<Scenery>}
 */
async function fromServer(url) {
  const token = options.get("token");
  const server = new Cesium.Resource({ url, headers: token ? { Authorization: `Bearer ${token}` } : {} });
  server.appendForwardSlash();
  /** @type {{bodies: {name: string, finest_level: number}[]}} */
  const { bodies } = await server.getDerivedResource({ url: "api/v1/world" }).fetchJson();
  const name = options.get("body") ?? bodies[0].name;
  const index = bodies.findIndex((body) => body.name === name);
  if (index < 0) throw new Error(`the world has no body '${name}'`);
  const terrain = await terrainIn(
    server.getDerivedResource({ url: "terrain/", queryParameters: { body: name, sea: true } }),
  );
  const imagery = new Cesium.UrlTemplateImageryProvider({
    url: server.getDerivedResource({ url: `map/tiles/${index}/{z}/{x}/{y}.png` }),
    tilingScheme: new Cesium.GeographicTilingScheme(),
    maximumLevel: bodies[index].finest_level,
  });
  return { terrain, imagery };
}

/** @returns {Promise<Scenery>} */
async function chooseScenery() {
  const [terrain, tileset] = [options.get("terrain"), options.get("tileset")];
  if (terrain) return { terrain: await terrainIn(new Cesium.Resource({ url: terrain })) };
  if (!tileset) return fromServer(options.get("server") ?? "http://127.0.0.1:7420");
  useEllipsoid((await new Cesium.Resource({ url: tileset }).fetchJson()).extras.ellipsoid);
  return { tileset: await Cesium.Cesium3DTileset.fromUrl(tileset) };
}

/** @param {Scenery} scenery */
function show({ terrain, imagery, tileset }) {
  const widget = new Cesium.CesiumWidget("globe", {
    terrainProvider: terrain,
    baseLayer: imagery ? new Cesium.ImageryLayer(imagery) : false,
    globe: tileset ? false : undefined,
    skyBox: false,
    skyAtmosphere: false,
    msaaSamples: 1,
    requestRenderMode: true,
  });
  const { scene, camera } = widget;
  if (tileset) {
    scene.primitives.add(tileset);
    camera.viewBoundingSphere(tileset.boundingSphere);
    camera.lookAtTransform(Cesium.Matrix4.IDENTITY);
  } else {
    // The server's imagery is already shaded.
    scene.globe.enableLighting = !imagery;
    scene.globe.baseColor = Cesium.Color.fromCssColorString("#b0a08c");
    scene.globe.showGroundAtmosphere = scene.fog.renderable = false;
  }
  if (options.has("at")) {
    const [lat, lon, height, heading = 0, pitch = -90] = String(options.get("at")).split(",").map(Number);
    camera.setView({
      destination: Cesium.Cartesian3.fromDegrees(lon, lat, height),
      orientation: { heading: Cesium.Math.toRadians(heading), pitch: Cesium.Math.toRadians(pitch) },
    });
  }
  // It is day wherever the camera goes.
  const light = (scene.light = new Cesium.DirectionalLight({
    direction: camera.directionWC,
    intensity: tileset ? 4 : 1,
  }));
  scene.preRender.addEventListener(() => {
    const axes = Cesium.Transforms.eastNorthUpToFixedFrame(camera.positionWC);
    Cesium.Matrix4.multiplyByPointAsVector(axes, new Cesium.Cartesian3(0.6, -0.48, -0.64), light.direction);
  });
  Object.assign(window, { widget, tileset });
}

try {
  show(await chooseScenery());
} catch (error) {
  const message = /** @type {HTMLElement} */ (document.getElementById("message"));
  message.textContent = `Cannot show the world: ${error} Is the server running, with --allow-origin ${location.origin}?`;
}
