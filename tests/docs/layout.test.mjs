// scripts/check-layout.mjs, on the real tree and on trees that break its rules.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import test from "node:test";
import { root } from "./markdown.mjs";

const check = (tree) =>
  spawnSync(process.execPath, [join(root, "scripts/check-layout.mjs"), tree], { encoding: "utf8" });

test("the source keeps to its layout", () => assert.equal(check(root).stderr, ""));

for (const [file, line, message] of [
  ["src/ground/a.cpp", '#include "world/scene/b.h"', /later in the order/],
  ["src/ground/a.cpp", '#include "../world/scene/b.h"', /by its path/],
  ["src/ground/a.cpp", "#include <sqlite3.h>", /must do without/],
  ["src/misc/a.cpp", "", /not in the order/],
  ["src/world/scene/a.cpp", "int far = 0;", /Windows/],
  ["src/world/scene/a.cpp", "return path.string();", /UTF-8/],
  ["src/ground/a.h", "struct Group {};", /defines Group too/],
]) {
  test(`${file} is refused with: ${line}`, (context) => {
    const tree = mkdtempSync(join(tmpdir(), "stillpoint-"));
    context.after(() => rmSync(tree, { recursive: true }));
    for (const name of ["include/a.h", "app/cli/a.h", "src/world/scene/b.h", file]) {
      mkdirSync(dirname(join(tree, name)), { recursive: true });
      writeFileSync(join(tree, name), name === file ? line : name.endsWith("b.h") ? "class Group {};" : "");
    }
    const { status, stderr } = check(tree);
    assert.equal(status, 1);
    assert.match(stderr, message);
  });
}
