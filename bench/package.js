// Times requests through the npm package: node package.js LINE...
// Prints a line for each, with the median time of its answer as text, and the answer.

import { pathToFileURL } from "node:url";

const SAMPLES = 5;
const SAMPLE_SECONDS = 0.03;

/** @type {{ answer: (line: string) => string }} */
const { answer } = await import(pathToFileURL("target/npm/node.js").href);

/**
 * @param {string} line
 * @param {number} times
 */
function sample(line, times) {
  const start = performance.now();
  for (let turn = 0; turn < times; turn++) answer(line);
  return (performance.now() - start) / 1000;
}

for (const line of process.argv.slice(2)) {
  let times = 1;
  // This also lets the compiler warm up.
  while (sample(line, times) < SAMPLE_SECONDS) times *= 2;
  const samples = Array.from({ length: 2 * SAMPLES }, () => sample(line, times) / times).slice(SAMPLES);
  const seconds = samples.sort((one, other) => one - other)[SAMPLES >> 1];
  console.log(JSON.stringify({ seconds, answer: JSON.parse(answer(line)), peak_bytes: 0 }));
}
