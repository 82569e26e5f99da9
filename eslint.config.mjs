import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["build/", ".cache/", "dist/", "bindings/js/src/core.js"] },
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error" } },
  { files: ["**/*.mjs"], languageOptions: { globals: globals.nodeBuiltin } },
  {
    files: ["src/net/server/map/*.js", "examples/*.js"],
    languageOptions: { globals: { ...globals.browser, L: "readonly" } },
  },
  { files: ["bindings/js/**/*.js"], languageOptions: { globals: globals.browser } },
  // Playwright runs some of these files' functions in the page.
  {
    files: ["tests/web/{globe,map,map_hosting}.test.mjs"],
    languageOptions: { globals: { document: "readonly", window: "readonly" } },
  },
  {
    files: ["tests/js/*.mjs"],
    languageOptions: { globals: { ...globals.browser, stage: "readonly", probe: "readonly" } },
  },
];
