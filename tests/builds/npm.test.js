// The npm package that `tools/build-site` makes, packed and installed as a stranger would have it.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { after, before, test } from "node:test";
import { pathToFileURL } from "node:url";

import { assertAllPass, assertHolds, requests } from "./cases.js";

const folder = mkdtempSync(join(tmpdir(), "rollbook-"));
const run = (command, ...words) => execFileSync(command, words, { cwd: folder, encoding: "utf8" });
let answer;

before(async () => {
  writeFileSync(join(folder, "package.json"), '{ "type": "module" }');
  const archive = run("npm", "pack", "--silent", resolve("target/npm")).trim();
  run("npm", "install", "--silent", "--offline", "--no-audit", `./${archive}`);
  writeFileSync(join(folder, "own.js"), 'export * from "rollbook";');
  ({ answer } = await import(pathToFileURL(join(folder, "own.js"))));
});
after(() => rmSync(folder, { recursive: true }));

test("every case passes", () => assertAllPass(requests.map((request) => answer(request))));

test("a line gives a line, and what is no request is refused", () => {
  assert.equal(JSON.parse(answer('{"op": "roll", "expression": "2d6", "dice": [3, 4]}')).total, 7);
  for (const request of ["{", "", null, undefined, { op: "fly" }]) {
    assert.match(JSON.stringify(answer(request)), /error.*this line is not a request/);
  }
});

test("the deepest expression fits the stack, and seeded dice are the program's", () => {
  assert.equal(answer({ op: "odds", expression: `${"-".repeat(990)}1d2` }).total.mean, 1.5);
  assert.ok(Math.abs(answer({ op: "odds", expression: Array(500).fill("1d2").join("+") }).total.mean - 750) < 1e-6);
  for (const expression of ["20d20!+3d1000", "1d1000000"]) {
    const printed = run(resolve("target/debug/rollbook"), "roll", expression, "--seed", "7", "--json");
    assert.deepEqual(answer({ op: "roll", expression, seed: 7 }), JSON.parse(printed));
  }
});

test("numbers beyond 32 bits are answered or refused as the program does", () => {
  const sizes = [2 ** 31 - 1, 2 ** 31 + 1, 2 ** 32 + 2, 2 ** 53 - 1];
  const shapes = ["1dN", "Nd2", "1d6*N", "1d6+N", "1d2*N+1d3", "4d6khN", "1d6>=N", "floor(1d6*N/7)", "max(1d4,N*1d2)"];
  const expressions = shapes.flatMap((shape) => sizes.map((size) => shape.replace("N", size)));
  const asked = expressions.flatMap((expression) => [
    { op: "odds", expression },
    { op: "roll", expression, seed: 7 },
  ]);
  for (const rank of sizes) asked.push({ op: "odds", rule: "fluid/check", inputs: { rank, difficulty: rank + 9 } });
  const input = asked.map((request) => JSON.stringify(request)).join("\n");
  const printed = execFileSync(resolve("target/debug/rollbook"), ["batch"], { input, encoding: "utf8" }).split("\n");
  asked.forEach((request, place) => assertHolds(answer(request), JSON.parse(printed[place]), JSON.stringify(request)));
});

test("the README's example runs and has the right types, and a wrong request has not", () => {
  const example = readFileSync("target/npm/README.md", "utf8").match(/```js\n(.*?)```/s)[1];
  writeFileSync(join(folder, "example.js"), example);
  assert.match(run(process.execPath, "example.js"), /12 against 6 is Good.*0\.8.*entries/s);
  const check = (text) => {
    writeFileSync(join(folder, "example.ts"), text);
    return run(resolve("node_modules/.bin/tsc"), "--noEmit", "--strict", "--module", "nodenext", "example.ts");
  };
  check(example);
  assert.throws(() => check(example.replace('op: "odds"', 'op: "chances"')));
});
