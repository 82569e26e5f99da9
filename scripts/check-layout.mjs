// Checks that includes point the right way, that no two types have one name, and that the source avoids what would not
// build on Windows or in WebAssembly. With an argument, it checks the tree in that folder.

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

/**
 * The folders in the order of their dependencies. A file belongs to the longest entry that its path begins with, and
 * may include files of its own line or of an earlier one. docs/architecture.md draws the same order.
 */
const order = [
  ["include"],
  ["src/base"],
  ["src/ground/noise"],
  ["src/ground/elevation"],
  ["src/ground"],
  ["src/ground/mesh"],
  ["src/ground/lod"],
  ["src/ground/models"],
  ["src/ground/drawing"],
  ["src/ground/file"],
  ["src/api/ground", "src/api/ground_only"],
  ["src/formats"],
  ["src/formats/exports"],
  ["src/formats/gis"],
  ["src/world/collision"],
  ["src/world/scene"],
  ["src/world/file"],
  ["src/world/query"],
  ["src/world/physics"],
  ["src/world/site"],
  ["src/graphics/scene"],
  ["src/graphics/cpu"],
  ["src/graphics/gl"],
  ["src/net/transport"],
  ["src/net/protocol"],
  ["src/net/client"],
  ["src/net/storage"],
  ["src/net/server"],
  ["src/net/cluster"],
  ["src/api/world"],
  ["src/api/c", "src/api/saves", "src/api/no_saves"],
  ["src/api/client", "src/api/server"],
  ["app/jitter"],
  ["app/viewer"],
  ["app/cli"],
];

/** The only headers with a folder or an extension that the ground library may include from outside the project. */
const groundDependencies = /^(fmt\/|glm\/|hwy\/|toml\+\+\/|sched\.h$|std(def|int|bool)\.h$)/;

/** @type {[RegExp, string][]} */
const unportable = [
  [/\b(near|far)\b/, "Windows defines `near` and `far` as macros: choose another name"],
  [/(\.|->)(generic_)?string\(\)/, "a path's `string()` is not UTF-8 on Windows: use `utf8` of base/paths.h"],
];

const root = process.argv[2] ?? ".";
const files = ["include", "src", "app"]
  .flatMap(filesIn)
  .filter((file) => /\.(h|cpp|glsl)$/.test(file))
  .sort();

/**
 * @param {string} folder
 * @returns {string[]}
 */
function filesIn(folder) {
  return readdirSync(join(root, folder), { withFileTypes: true }).flatMap((entry) =>
    entry.isDirectory() ? filesIn(`${folder}/${entry.name}`) : [`${folder}/${entry.name}`],
  );
}

/**
 * Returns the line of `order` that a file belongs to, or -1.
 * @param {string} file
 */
function rankOf(file) {
  const folders = order.flat().filter((folder) => file.startsWith(`${folder}/`));
  const longest = folders.sort((a, b) => b.length - a.length)[0];
  return order.findIndex((line) => line.includes(longest));
}

/**
 * Returns what is wrong with a line of a file, if anything.
 * @param {string} file
 * @param {string} line
 */
function problemIn(file, line) {
  const [, delimiter, header] = /^#include (["<])(.*)[">]/.exec(line) ?? [];
  if (delimiter === '"') {
    const target = ["include", "src", "app"].map((top) => `${top}/${header}`).find((path) => files.includes(path));
    if (target && rankOf(target) > rankOf(file)) return `it includes ${target}, which is later in the order`;
    // Only the API may use the API's own conversions, although the ground's part of it comes early.
    if (target?.startsWith("src/api/") && !file.startsWith("src/api/")) return `only the API may include ${target}`;
    if (!target && !file.startsWith("include/") && !/\.(inc|pb\.h)$/.test(header))
      return `name ${header} by its path from include/, src/ or app/`;
  } else if (delimiter === "<") {
    const inGround = rankOf(file) <= rankOf("src/api/ground/");
    if (inGround && /[./]/.test(header) && !groundDependencies.test(header))
      return `the ground library must do without <${header}>`;
  }
  const code = line.replace(/"(\\.|[^"\\])*"|\/\/.*|\/\*.*?(\*\/|$)|^\s+\*.*/g, "");
  return unportable.find(([pattern]) => pattern.test(code))?.[1];
}

/** @type {Map<string, string>} The file that defines each type, by the type's qualified name. */
const definitions = new Map();

/**
 * Returns, for each line of a file, the conflict of the type that it defines with an earlier one. The linker merges the
 * inline functions and template instances of two types with one name, and reports nothing.
 * @param {string} file
 * @param {string[]} lines
 */
function conflictsIn(file, lines) {
  /** @type {string[]} */
  const namespaces = [];
  return lines.map((line) => {
    const opened = /^namespace ?([\w:]*) \{$/.exec(line);
    if (opened) namespaces.push(opened[1]);
    if (line.startsWith("}  // namespace")) namespaces.pop();
    const [, type] =
      /^(?:struct|class|union|enum(?: class)?) (?:STILLPOINT_\w+ )?([\w:]+) (?:final )?[:{]/.exec(line) ?? [];
    if (!type || namespaces.includes("") || file.endsWith(".glsl")) return undefined;
    const name = [...namespaces, type].join("::");
    const other = definitions.get(name);
    definitions.set(name, file);
    return other && other !== file ? `${other} defines ${name} too` : undefined;
  });
}

for (const file of files) {
  const lines = readFileSync(join(root, file), "utf8").split("\n");
  const conflicts = conflictsIn(file, lines);
  const problems =
    rankOf(file) < 0
      ? ["its folder is not in the order"]
      : lines.map((line, index) => problemIn(file, line) ?? conflicts[index]);
  problems.forEach((problem, index) => {
    if (!problem) return;
    console.error(`${file}:${index + 1}: ${problem} (see scripts/check-layout.mjs)`);
    process.exitCode = 1;
  });
}
