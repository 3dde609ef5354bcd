import init from "./rollbook.js";

await init();

export { answer } from "./answer.js";
