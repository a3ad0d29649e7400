import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import globals from "globals";

// A script joins this list when it is written or rewritten.
const files = ["thetalab/engine/static/{address,connection,embed,gesture,handles,live,remember}.js"];

export default defineConfig([
  { ignores: [".venv/"] },
  { files, extends: [js.configs.recommended], languageOptions: { globals: globals.browser } },
]);
