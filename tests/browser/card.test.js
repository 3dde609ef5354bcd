// Every rule of every book is played through its card, with no typed command.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";

import { Table, button, entries, newest, select, settled } from "./support.js";

let table;
before(async () => (table = await Table.open()));
after(() => table.close());

const api = async (path) => (await fetch(`${table.origin}/api/${path}`)).json();

async function give(gm, name, value) {
  const field = gm.locator(`#input-${name}`);
  await field.evaluate((own) => own.closest("details")?.setAttribute("open", ""));
  const type = await field.evaluate((own) => own.type);
  if (type === "checkbox") await field.setChecked(value === "true");
  else if (type === "select-one") await field.selectOption(value);
  else await field.fill(value);
  await settled(gm);
}

/** Does what the card's refusal offers, with the rule's own example for any value that it asks for. */
async function mend(gm, example, npc) {
  const [mends, wanted] = [gm.locator("#card .mends"), gm.locator("#card [aria-invalid]")];
  const offers = (name) => button(mends, name).count();
  const names = await wanted.evaluateAll((fields) => fields.map((field) => field.id.replace("input-", "")));
  const people = gm.locator("#card .control:has([aria-invalid]) .chips:not(.named) .chip");
  const known = names.find((name) => name in example);
  if (await offers("Allow it")) await button(mends, "Allow it").press("Enter");
  else if (await offers("Choose a target")) await select(gm, "#against", npc);
  else if (await offers("Name a subject")) await gm.fill("#subject", "the gate");
  else if (await gm.getByText("would make no difference").count()) await gm.press("#card .chosen", "Enter");
  else if (known) await give(gm, known, example[known]);
  else if (await people.count()) await people.first().evaluate((chip) => chip.click());
  else if (names.length) await give(gm, names[0], "3");
  else for (const [name, value] of Object.entries(example)) await give(gm, name, value);
  await settled(gm);
}

async function play(gm, id, npc) {
  const example = Object.fromEntries((await api(`rules/${id}`)).example.map((pair) => pair.split("=")));
  await select(gm, "#skill", id.split("/")[1]);
  for (let tries = 0; await gm.isDisabled("#go"); tries += 1) {
    assert.ok(tries < 6, `${await gm.inputValue("#line")}: ${await gm.innerText("#card .complaint")}`);
    await mend(gm, example, npc);
  }
  assert.equal((await gm.innerText("#card")).match(/.*(--[a-z]|rollbook |[a-z]_[a-z]).*/)?.[0], undefined);
  const [last] = await entries(gm);
  const isCleared = () => !globalThis.document.querySelector("#line").value;
  // A key is not held back as the second half of a double tap would be.
  await gm.press("#go", "Enter");
  await gm.waitForFunction(isCleared);
  await gm.waitForSelector(`#log > li:first-child:not(#${last}), #notice > *`);
  if (await gm.locator("#notice > *").count()) return assert.doesNotMatch(await gm.innerHTML("#notice"), /complaint/);
  const [made] = await entries(gm);
  await button(newest(gm), "Undo").press("Enter");
  await gm.waitForSelector(`#${made}.undone`);
}

for (const [book, game, npc] of [
  ["earthdawn", "Earthdawn", "Grum"],
  ["fluid", "Fluid", "Inspector"],
  ["immortal", "Immortal Legacy", "Innkeeper"],
]) {
  test(`every rule of ${game} is played by its card`, async () => {
    const gm = await table.gameMaster(game);
    const ids = (await api(`rules?q=`)).rules.map((rule) => rule.id).filter((id) => id.startsWith(`${book}/`));
    assert.ok(ids.length > 40);
    const faults = [];
    for (const id of ids) {
      await play(gm, id, npc).catch((fault) => faults.push(`${id}: ${fault.message}`));
      await gm.fill("#line", "");
      if (await gm.locator("#notice .dismiss").count()) await gm.press("#notice .dismiss", "Enter");
      await settled(gm);
    }
    assert.ok(faults.length === 0, faults.join("\n"));
    await gm.context().close();
  });
}
