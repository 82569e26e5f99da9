import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["build/", ".cache/"] },
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error" } },
  { files: ["**/*.mjs"], languageOptions: { globals: globals.nodeBuiltin } },
  { files: ["src/server/map/*.js"], languageOptions: { globals: { ...globals.browser, L: "readonly" } } },
  // Playwright runs some of this file's functions in the page.
  { files: ["tests/web/map.test.mjs"], languageOptions: { globals: { document: "readonly" } } },
];
