import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["target/", "**/.venv/"] },
  js.configs.recommended,
  { files: ["bench/**", "tests/**"], languageOptions: { globals: globals.node } },
  { files: ["crates/pages/assets/**"], languageOptions: { globals: globals.browser } },
];
