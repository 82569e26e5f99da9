// Follows each page of the manual as a reader would, block by block, in an empty folder with Stillpoint installed.
// CONTRIBUTING.md says what happens to each kind of block.

import assert from "node:assert/strict";
import {
  appendFileSync,
  copyFileSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import test from "node:test";
import { program, run, Served } from "../web/served.mjs";
import { pages, root } from "./markdown.mjs";

const home = mkdtempSync(join(tmpdir(), "stillpoint-"));
const prefix = join(home, ".local");
process.on("exit", () => rmSync(home, { recursive: true }));
await run("cmake", ["--install", dirname(program), "--prefix", prefix]);

const env = {
  ...process.env,
  HOME: home,
  // The manual's Python needs the system's packages, which another interpreter on the path would not see.
  PATH: `${prefix}/bin:/usr/bin:${process.env.PATH}`,
  CMAKE_PREFIX_PATH: prefix,
  PKG_CONFIG_PATH: `${prefix}/lib/pkgconfig`,
  LD_LIBRARY_PATH: `${prefix}/lib`,
};

/** Commands that make the files which the pages suppose the reader to have, by the files' names. */
const region = "earthlike --center 0.2692,6.5417 --extent 512 --resolution 4 --quiet";
const inputs = {
  "N46E007.hgt": "head -c 2884802 /dev/zero | tr '\\0' '\\1' > N46E007.hgt",
  "N46E008.hgt": "cp N46E007.hgt N46E008.hgt",
  "n00_e006_3arc_v2.dt1": `stillpoint export geotiff ${region} -o a.tif && mv a.tif n00_e006_3arc_v2.dt1`,
  "import map.r16": `stillpoint export heightmap ${region} -o a.raw && mv a.raw map.r16`,
  "import map.png": `stillpoint export heightmap ${region} -o a.png && mv a.png map.png`,
  "models/rover.glb": `mkdir models && stillpoint export gltf ${region} -o models/rover.glb`,
  ...Object.fromEntries(
    ["basalt.jpg", '"crater.png"', "moss.jpg", "parasol1.glb"].map((name) => [name, `cp '${root}'/examples/alien/* .`]),
  ),
  "examples/alien/": `mkdir examples && cp -r '${root}/examples/alien' examples`,
  "old.toml": "echo 'format = 1' > old.toml",
};

/** One reader, on one page. */
class Reader {
  printed = "";
  #supplied = new Set();
  #fragments = { c: [], cpp: [] };

  constructor(context, name) {
    this.name = name;
    this.context = context;
    this.folder = mkdtempSync(join(home, "page-"));
    copyFileSync(join(root, "examples/heights.c"), join(this.folder, "main.c"));
    copyFileSync(join(root, "examples/walker.cpp"), join(this.folder, "main.cpp"));
  }

  async shell(command) {
    return (await run("bash", ["-euo", "pipefail", "-c", command], { cwd: this.folder, env })).stdout;
  }

  write(name, text, save = writeFileSync) {
    mkdirSync(dirname(join(this.folder, name)), { recursive: true });
    save(join(this.folder, name), text);
  }

  async follow({ language, mark, text }) {
    for (const [name, command] of Object.entries(inputs)) {
      if (!text.includes(name) || this.#supplied.has(name)) continue;
      this.#supplied.add(name);
      await this.shell(command);
    }
    const [action, file] = mark.split("=");
    if (action === "same") assert.equal(text, readFileSync(join(root, file), "utf8"));
    else if (file) this.write(file, text, action === "append" ? appendFileSync : writeFileSync);
    else if (mark === "output") assert.equal(this.printed, text);
    else if (language === "sh") await this.commands(text, mark === "syntax");
    else if (language === "toml") await this.worldFile(text);
    else if (language === "c" || language === "cpp") await this.code(language, text);
    else if (language === "cmake") await this.cmake(text);
    else if (language === "glsl")
      await this.check(`glslangValidator -S ${text.includes("gl_FragDepth") ? "frag" : "vert"}`, text);
    else if (language === "js") await this.check("node --check", text, "block.mjs");
    // The tests in tests/python/ run the blocks that use the Python package.
    else if (language === "python") assert.match(this.name, /^(README|docs\/python)\.md$/);
    else assert.equal(language, "text", "a block needs a language that this test knows");
  }

  async check(command, text, name = "block") {
    this.write(name, text);
    await this.shell(`${command} ${name}`);
  }

  async worldFile(text) {
    const body = text.includes("[[body]]") ? "" : '[[body]]\npreset = "earthlike"\nextend = true\n';
    await this.check(
      "stillpoint info",
      text.includes("format = 1") ? text : `format = 1\n${body}${text}`,
      "block.toml",
    );
  }

  async cmake(text) {
    this.write(
      "CMakeLists.txt",
      `cmake_minimum_required(VERSION 3.25)\nproject(my_game CXX)\nadd_executable(my_game main.cpp)\n${text}`,
    );
    await this.shell("cmake -B build -G Ninja && cmake --build build");
  }

  /** A whole program is built and run. A fragment is compiled inside the page's earlier fragments. */
  async code(language, text) {
    const compiler = `${language === "c" ? "cc -std=c99" : "c++ -std=c++20"} -Werror $(pkg-config --cflags stillpoint)`;
    if (text.includes("int main(")) {
      this.write(`block.${language}`, text);
      const library = text.includes("server.h>") ? "stillpoint-net" : "stillpoint++";
      await this.shell(`${compiler} block.${language} $(pkg-config --libs ${library}) -o block && ./block`);
      return;
    }
    const fragments = this.#fragments[language];
    fragments.push(text);
    const joined = fragments.map((fragment) => `{\n${fragment}`).join("") + "}".repeat(fragments.length);
    const includes = /^#include .*\n/gm;
    const source = `${joined.match(includes).join("")}void example(void) ${joined.replace(includes, "")}\n`;
    await this.check(`${compiler} -fsyntax-only`, source, `block.${language}`);
  }

  async commands(text, syntaxOnly) {
    await this.check("bash -n", text);
    this.printed = "";
    for (const written of syntaxOnly ? [] : text.trimEnd().split("\n")) {
      const line = written.replace(/^scripts\/run\b/, "stillpoint").replace(/\s+# .*/, "");
      const [, command] = /^stillpoint ((?:export |token )?\S+)/.exec(line) ?? [];
      if (/^(view|serve|bots|migrate)$/.test(command) || line.includes("--nats")) {
        // These wait for a person or for other machines.
        const help = await this.shell(`stillpoint ${command} --help`);
        for (const option of line.match(/(?<= )--[a-z-]+/g) ?? []) assert.match(help, new RegExp(`${option}\\b`));
      } else if (line.startsWith("curl")) {
        const { url } = await Served.start(this.context, "earthlike");
        await this.shell(`${line.replace(/http:\/\/\S+?(?=\/)/, url)} --fail --silent --show-error --noproxy '*'`);
      } else if (line === "stillpoint" || line.startsWith("scripts/") || line.startsWith(".ci/")) {
        assert(existsSync(join(root, written.split(" ")[0])), `there is no ${written}`);
      } else {
        const size = /^(render|tour)$/.test(command) && !line.includes("--size") ? " --size 160x90" : "";
        this.printed += await this.shell(line + size);
      }
    }
  }
}

for (const { name, prose, blocks } of pages) {
  test(`the links of ${name} lead somewhere`, () => {
    for (const [, path, anchor] of prose.replace(/`[^`]*`/g, "").matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)) {
      const target = path ? join(dirname(name), path) : name;
      assert(existsSync(join(root, target)), `there is no ${target}`);
      if (anchor) assert(pages.find((page) => page.name === target).anchors.includes(anchor), `no ${target}#${anchor}`);
    }
    for (const [, path] of prose.matchAll(
      /`((?:app|bench|bindings|cmake|examples|fuzz|include|scripts|src|tests)\/[\w./-]*)`/g,
    ))
      assert(existsSync(join(root, path)), `there is no ${path}`);
  });

  test(`the code of ${name} works`, async (context) => {
    const reader = new Reader(context, name);
    for (const block of blocks) await reader.follow(block);
  });
}
