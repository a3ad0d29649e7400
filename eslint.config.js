import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import globals from "globals";

// A script joins this list when it is written or rewritten.
const files = [
  "thetalab/engine/static/{address,embed,gesture,handles,live,remember,transfer}.js",
  "thetalab/host/static/connection.js",
  "thetalab/site/static/*.js",
];

export default defineConfig([
  { ignores: [".venv/", ".site_cache/", "site/"] },
  { files, extends: [js.configs.recommended], languageOptions: { globals: globals.browser } },
  { files: ["scripts/**/*.js"], extends: [js.configs.recommended], languageOptions: { globals: globals.node } },
]);
