import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["target/", "**/.venv/"] },
  js.configs.recommended,
  { files: ["bench/**", "tests/**", "tools/**", "crates/browser/npm/**"], languageOptions: { globals: globals.node } },
  { files: ["crates/pages/assets/**", "crates/browser/site/**"], languageOptions: { globals: globals.browser } },
];
