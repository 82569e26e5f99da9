// Reads the manual's pages, for the tests beside this file.

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("../..", import.meta.url));

const names = [
  "README.md",
  "CONTRIBUTING.md",
  "CHANGELOG.md",
  ...readdirSync(join(root, "docs")).map((name) => `docs/${name}`),
];

/** Each page's name, its prose, its fenced blocks, and the anchors that GitHub gives its headings. */
export const pages = names
  .filter((name) => name.endsWith(".md"))
  .map((name) => {
    const blocks = [];
    const prose = readFileSync(join(root, name), "utf8").replace(
      /^( *)```(.*)\n([^]*?)^ *```$/gm,
      (_, indent, info, text) => {
        const [language, mark = ""] = info.split(" ");
        blocks.push({ language, mark, text: text.replace(new RegExp(`^${indent}`, "gm"), "") });
        return "";
      },
    );
    const anchors = [...prose.matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
      heading
        .toLowerCase()
        .replace(/[^\p{L}\d _-]/gu, "")
        .replaceAll(" ", "-"),
    );
    return { name, prose, blocks, anchors };
  });
