import { readFileSync } from "node:fs";

import { initSync } from "./rollbook.js";

initSync({ module: readFileSync(new URL("rollbook_bg.wasm", import.meta.url)) });

export { answer } from "./answer.js";
