import assert from "node:assert/strict";
import { setTimeout as rest } from "node:timers/promises";

/** Waits until `find` gives something. */
export async function eventually(find) {
  for (const last = Date.now() + 120_000; Date.now() < last; await rest(50)) {
    const found = await find();
    if (found) return found;
  }
  assert.fail(`${find} never came true`);
}
