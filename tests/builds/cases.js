// The acceptance cases of `tests/cases`, for any build that answers as `batch` does.

import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";

const FOLDER = new URL("../cases/", import.meta.url);

const cases = readdirSync(FOLDER)
  .filter((name) => name.endsWith(".jsonl"))
  .flatMap((name) => readFileSync(new URL(name, FOLDER), "utf8").trim().split("\n").map(JSON.parse));

export const requests = cases.map((own) =>
  Object.fromEntries(Object.entries(own).filter(([key]) => !["id", "why", "expect", "refused"].includes(key))),
);

export function assertHolds(found, expected, path) {
  const told = `${path} is ${JSON.stringify(found)}, not ${JSON.stringify(expected)}`;
  if (typeof expected === "number") {
    // An outcome that cannot occur need not be listed.
    const number = found === undefined && path.includes(".outcomes.") ? 0 : found;
    assert.ok(
      typeof number === "number" && Math.abs(number - expected) <= 1e-9 * Math.max(1, Math.abs(expected)),
      told,
    );
  } else if (expected && typeof expected === "object") {
    assert.equal(found?.length, expected.length, told);
    for (const [key, part] of Object.entries(expected)) assertHolds(found?.[key], part, `${path}.${key}`);
  } else assert.equal(found, expected, told);
}

export function assertAllPass(answers) {
  assert.ok(cases.length > 800);
  assert.equal(answers.length, cases.length);
  cases.forEach(({ id, refused = false, expect }, place) => {
    assert.equal("error" in answers[place], refused, `${id}: ${answers[place].error?.message}`);
    if (!refused) assertHolds(answers[place], expect, id);
  });
}
