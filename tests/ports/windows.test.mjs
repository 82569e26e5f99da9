// The zip for Windows, under Wine. scripts/check-windows runs this. All of it happens in a folder whose name has a space, and
// letters that no one code page holds.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { copyFileSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { root } from "../docs/markdown.mjs";
import { GOLDEN, goldenPlaces, hashOfHeights, pointList } from "./golden.mjs";

const scratch = mkdtempSync(join(tmpdir(), "stillpoint-"));
const folders = { windows: join(scratch, "Мои миры 世界"), linux: join(scratch, "linux") };
const installed = join(scratch, "Program Filés", "Stillpoint");
const env = { ...process.env, WINEPREFIX: join(scratch, "wine"), WINEDEBUG: "-all", LC_ALL: "C.UTF-8" };

function run(command, words, options = {}) {
  return spawnSync(command, words, { env, cwd: folders.windows, encoding: "utf8", maxBuffer: 1 << 28, ...options });
}

function succeeded({ status, stdout, stderr }) {
  assert.equal(status, 0, stderr);
  return stdout;
}

const tryWindows = (words, options) => run("wine", [join(installed, "bin/stillpoint.exe"), ...words], options);
const onWindows = (words, options) => succeeded(tryWindows(words, options));
const onLinux = (words) => succeeded(run(process.env.STILLPOINT_PROGRAM, words, { cwd: folders.linux }));

function bodyOf(preset) {
  const { radius, size } = JSON.parse(onLinux(["info", preset, "--json"])).bodies[0];
  return { flat: size !== undefined, radius: radius ?? size / 2 };
}

function writeBoth(name, contents) {
  for (const folder of Object.values(folders)) writeFileSync(join(folder, name), contents);
}

for (const folder of [...Object.values(folders), installed, env.WINEPREFIX]) mkdirSync(folder, { recursive: true });
const zip = readdirSync(join(root, "dist")).find((name) => name.endsWith("-windows.zip"));
succeeded(run("unzip", ["-q", join(root, "dist", zip), "-d", installed]));
// Wine's own processes would otherwise start anew for each command, and would hold its pipes open.
run("wineserver", ["--persistent"], { stdio: "ignore" });
run("wine", ["wineboot"], { stdio: "ignore" });
after(() => {
  run("wineserver", ["--kill"]);
  run("wineserver", ["--wait"]);
  rmSync(scratch, { recursive: true });
});

test("it needs no DLL but Windows's own, and carries its licenses", () => {
  for (const file of ["stillpoint.exe", "stillpoint.dll"]) {
    const headers = succeeded(run("x86_64-w64-mingw32-objdump", ["-p", join(installed, "bin", file)]));
    const needed = [...headers.matchAll(/DLL Name: (\S+)/g)].map(([, name]) => name.toLowerCase());
    assert(
      needed.length > 0 && needed.every((name) => /^(advapi32|kernel32|msvcrt|user32)\.dll$/.test(name)),
      `${needed}`,
    );
  }
  assert.match(readFileSync(join(installed, "licenses/bullet.txt"), "utf8"), /Coumans/);
});

test("every preset has its golden hash and the same heights, on every instruction set", () => {
  const fastest = JSON.parse(onLinux(["info", "flat", "--json"])).simd;
  const sets = ["scalar", "sse4", "avx2", "avx512"];
  for (const [preset, golden] of Object.entries(GOLDEN)) {
    writeBoth("points.csv", pointList(goldenPlaces(bodyOf(preset), 3000), preset === "flat"));
    const words = ["height", preset, "--points", "points.csv", "--water"];
    const expected = onLinux(words);
    for (const simd of sets.slice(0, sets.indexOf(fastest) + 1)) {
      assert.equal(
        JSON.parse(onWindows(["info", preset, "--json", "--simd", simd])).bodies[0].ground_hash,
        golden.ground,
      );
      assert(onWindows([...words, "--simd", simd]) === expected, `${preset} on ${simd}`);
    }
  }
  const hashOf = (info) => JSON.parse(info).ground_hash;
  assert.equal(hashOf(onWindows(["info", "system", "--json"])), hashOf(onLinux(["info", "system", "--json"])));
});

test("commands read and write files whose names are in other scripts", () => {
  const region = "--center 42.5,-60.7 --extent 256";
  for (const [command, output, isExact] of [
    ["new earthlike --seed 5", "мир 一.toml", true],
    [`export heightmap WORLD ${region} --resolution 2`, "ύψος.raw", true],
    [`export rivers terra --center 44.15,-136.05 --extent 9000`, "نهر.geojson", true],
    [`export gltf WORLD ${region} --resolution 8`, "地形.glb"],
    [`export mjcf WORLD --center 42.5,-60.7 --extent 20 --resolution 1`, "сцена.xml"],
    ["mesh WORLD --at 42.5,-60.7,2000 --size 160x90", "網.glb"],
    ["scan WORLD --at 42.5,-60.7,2", "점.las"],
    ["export craters moon --center 1,2 --extent 99 --min-diameter 5", "кратеры.csv", true],
    ["jitter", "график.svg"],
    ["map WORLD --size 128x64", "карта.png"],
    ["render WORLD --at 42.5,-60.7,500 --size 96x54", "görüntü.png"],
  ]) {
    const words = [...command.split(" ").map((word) => word.replace("WORLD", "мир 一.toml")), "-o", output];
    onWindows(words);
    const written = readFileSync(join(folders.windows, output));
    onLinux(words);
    const expected = readFileSync(join(folders.linux, output));
    if (isExact) assert(written.equals(expected), command);
    // The other program may draw with OpenGL, and neither promises the bits of a picture or of a simplified mesh.
    assert(written.subarray(0, 4).equals(expected.subarray(0, 4)) && written.length > expected.length / 2, command);
  }
  assert.match(tryWindows(["new", "moon", "-o", "мир 一.toml"]).stderr, /exists/);
  onWindows("tour flat --size 32x18 --frames 2 -o полёт".split(" "));
  assert(readdirSync(join(folders.windows, "полёт")).includes("sheet.png"));
  // This one replaces a file, by an absolute path with backslashes.
  onWindows(["map", "moon", "--size", "16x8", "-o", `Z:${join(folders.windows, "карта.png").replaceAll("/", "\\")}`]);
  assert.equal(readFileSync(join(folders.windows, "карта.png")).readUInt32BE(16), 16);
  onWindows(`export terrain earthlike ${region} --max-level 3 -o плитки`.split(" "));
  assert(readdirSync(join(folders.windows, "плитки")).includes("layer.json"));
  assert.deepEqual(
    readdirSync(folders.windows).filter((name) => name.includes("partial")),
    [],
  );
});

test("a world's elevation and models load, and its physics runs", () => {
  onLinux("export gltf flat --center 0,0 --extent 4 --resolution 2 -o a.glb".split(" "));
  copyFileSync(join(root, "tests/compatibility/released/cliff.elev"), join(folders.linux, "a.elev"));
  for (const folder of Object.values(folders)) mkdirSync(join(folder, "данные"));
  writeBoth("данные/高.elev", readFileSync(join(folders.linux, "a.elev")));
  writeBoth("данные/模型.glb", readFileSync(join(folders.linux, "a.glb")));
  writeBoth(
    "данные/w.toml",
    `format = 1\r\n[[body]]\r\nshape = "wgs84"\r\nlayer = [{ kind = "elevation", file = "高.elev" }]\r
[[object]]\r\nat = [1, 1, 0]\r\nmodel = '..\\данные\\模型.glb'\r\n[[object]]\r\nat = [0, 0, 5]\r\nmass = 1\r\nname = "ball"\r\n`,
  );
  const hashOf = (info) => JSON.parse(info).ground_hash;
  assert.equal(
    hashOf(onWindows(["info", "данные\\w.toml", "--json"])),
    hashOf(onLinux(["info", "данные/w.toml", "--json"])),
  );
  const lastRow = (csv) => csv.trim().split("\n").at(-1).split(",").map(Number).filter(Number.isFinite);
  const words = ["simulate", "данные/w.toml", "--seconds", "0.5"];
  const expected = lastRow(onLinux(words));
  assert(expected.length > 3);
  lastRow(onWindows(words)).forEach((value, k) => assert(Math.abs(value - expected[k]) < 1e-3, `column ${k}`));
});

test("point lists come through a pipe, and in other encodings", () => {
  const text = "name,lat,lon\r\nМосква,55.75,37.62\r\n";
  const height = (input, ...words) => tryWindows(["height", "moon", "--points", "-", ...words], { input });
  const expected = succeeded(height(text));
  assert.match(expected, /Москва/);
  const cyrillic = Buffer.from([...text].map((letter) => letter.charCodeAt(0) - (letter > "z" ? 0x350 : 0)));
  assert.equal(succeeded(height(cyrillic, "--encoding", "windows-1251")), expected);
  const wide = Buffer.from(`\ufeff${text}`, "utf16le");
  assert.equal(succeeded(height(wide, "--encoding", "UTF-16")), expected);
  assert.equal(succeeded(height(Buffer.from(wide).swap16(), "--encoding", "UTF-16")), expected);
  const japanese = Buffer.concat([
    Buffer.from("name,lat,lon\n"),
    Buffer.from([0x93, 0x8c, 0x8b, 0x9e]),
    Buffer.from(",1,2\n"),
  ]);
  assert.match(succeeded(height(japanese, "--encoding", "CP932")), /東京/);
  writeBoth("точки.csv", text);
  assert.equal(onWindows(["height", "moon", "--points", "точки.csv"]), expected);
  assert.match(height(cyrillic).stderr, /line 2.*--encoding/);
  assert.match(height(cyrillic, "--encoding", "klingon").stderr, /no encoding named 'klingon'/);
});

test("mistakes get the usual status and message", () => {
  const missing = tryWindows(["info", "нет.toml"]);
  assert.equal(missing.status, 2);
  assert.match(missing.stderr, /нет\.toml/);
  assert.match(tryWindows(["import", "a.hgt", "-o", "a.elev"]).stderr, /needs GDAL/);
});

test("a C program builds against the headers, and gets the golden heights from the DLL", () => {
  const exported = readFileSync(join(installed, "lib/stillpoint.def"), "utf8").split("\n");
  for (const header of readdirSync(join(installed, "include/stillpoint"))) {
    const text = readFileSync(join(installed, "include/stillpoint", header), "utf8");
    for (const [, name] of text.matchAll(/^STILLPOINT_API [^(]*?(stillpoint_\w+)\(/gm))
      assert(exported.includes(name), name);
  }
  const flags = [
    "-std=c99",
    "-Wall",
    "-Werror",
    `-I${installed}/include`,
    "-include",
    "stillpoint/stillpoint_scenery.h",
  ];
  const program = join(installed, "bin/heights.exe");
  const source = join(root, "tests/ports/raw_heights.c");
  succeeded(
    run("x86_64-w64-mingw32-gcc-posix", [...flags, source, `-L${installed}/lib`, "-lstillpoint", "-o", program]),
  );
  for (const [preset, golden] of Object.entries(GOLDEN)) {
    writeBoth("places.bin", goldenPlaces(bodyOf(preset)));
    succeeded(run("wine", [program, preset]));
    const bytes = new Uint8Array(readFileSync(join(folders.windows, "heights.bin")));
    assert.equal(hashOfHeights(new Float64Array(bytes.buffer)), golden.heights, preset);
  }
});
