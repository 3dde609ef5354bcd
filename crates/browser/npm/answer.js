import { Batch } from "./rollbook.js";

/** @type {Batch | undefined} */
let batch;

/** @param {object | string} request */
export function answer(request) {
  batch ??= new Batch();
  return typeof request === "string" ? batch.answer(request) : JSON.parse(batch.answer(JSON.stringify(request) ?? ""));
}
