// Hurried hands and bad connections: nothing is done twice, late, or to something that was not shown.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";

import { NEWEST, TABLET, Table, button, choose, entries, newest, sees, select, settled } from "./support.js";

let table, gm, ana;
const rest = (milliseconds) => new Promise((rested) => setTimeout(rested, milliseconds));
const count = async () => (await table.command("log --last 1")).entries[0].entry;

/** Two taps on one spot, as a finger makes them: the browser does not count them as a double click. */
async function tapTwice(page, target) {
  await target.click({ trial: true });
  const { x, y, width, height } = await target.boundingBox();
  for (const pause of [150, 600]) {
    await page.mouse.click(x + width / 2, y + height / 2);
    await rest(pause);
  }
}

before(async () => {
  table = await Table.open();
  gm = await table.gameMaster("Earthdawn");
  ana = await table.player("Ana");
});
after(() => table.close());

test("tabbing through a sheet saves each number in its own field, and a refusal stands at its field", async () => {
  await button(gm, "Bo's sheet").click();
  const [first, order] = [gm.locator("#field-dexterity"), () => gm.locator("#opened label").allTextContents()];
  await first.selectText();
  const before = await order();
  for (const key of ["4", "Tab", "5", "Tab", "4", "Tab", "x", "Tab"]) {
    await gm.keyboard.press(key);
    await rest(250);
  }
  await sees(gm, "#state-perception", "Not saved");
  await sees(gm, "#state-toughness", "Saved");
  const { sheet } = await table.command("show bo");
  assert.deepEqual([sheet.dexterity, sheet.strength, sheet.toughness, sheet.perception], [4, 5, 4, 16]);
  assert.deepEqual(await order(), before);
  await gm.keyboard.press("Escape");
  await sees(gm, "#notice", "Perception: Not saved");
});

test("a double tap undoes one entry, removes one guard and withdraws one request", async () => {
  for (const line of ["add Guard --npc", "add 'Guard Captain' --npc", "here guard", "wait 1h", "wait 2h"])
    await table.command(line);
  await sees(gm, NEWEST, "2 hours later");
  const before = await count();
  await tapTwice(gm, button(newest(gm), "Undo"));
  assert.equal(await count(), before + 1);

  await button(gm, "Guard's sheet").click();
  await gm.getByText("Rename or remove").click();
  await tapTwice(gm, button(gm, "Remove"));
  assert.equal(await count(), before + 2);
  assert.equal((await table.command("show 'guard captain'")).name, "Guard Captain");

  await table.command("ask bo,cyra fishing vs 5");
  await tapTwice(gm, button(gm, "Withdraw").first());
  assert.deepEqual(await gm.locator(".asked-of span").allTextContents(), ["Cyra"]);
  await button(gm, "Withdraw").click();
});

test("seven clicks on Day pass seven days", async () => {
  await gm.click("#time summary");
  await button(gm, "Day").click({ trial: true });
  const { x, y } = await button(gm, "Day").boundingBox();
  for (let clicks = 0; clicks < 7; clicks += 1) {
    await gm.mouse.click(x + 9, y + 9);
    await rest(300);
  }
  await sees(gm, ".clock", "Day 8");
  await gm.keyboard.press("Escape");
});

test("a click keeps what was typed, and nothing of one check goes into the next", async () => {
  await gm.fill("#line", "ana trading price=500 +2");
  await choose(gm, "Grum");
  assert.deepEqual([await gm.inputValue("#input-price"), await gm.inputValue("#input-bonus")], ["500", "2"]);
  await gm.click("#ask");
  await gm.waitForSelector("#card .clear", { state: "detached" });
  await select(gm, "#skill", "etiquette");
  assert.doesNotMatch(await gm.inputValue("#line"), /grum|500/i);
  await button(gm, "Clear the check").click();
});

test("a request that changes under the finger is not rolled, and a second request waits its turn", async () => {
  await table.command("ask ana etiquette vs grum");
  await sees(ana, ".request", /Trading.*Then: Etiquette/);
  await ana.getByLabel("Real dice").check();
  await ana.click(".asked");
  await tapTwice(ana, button(ana, "7"));
  await sees(ana, "#keypad-so-far", /^So far: 7$/);
  await button(ana, "Take a face back").click();
  await sees(ana, "#keypad-so-far", "What does it show?");
  await button(gm, "Withdraw").first().click();
  await sees(ana, ".asked", "Etiquette");
  const before = await count();
  await button(ana, "5").click();
  await sees(ana, "#notice", /request/);
  assert.equal(await count(), before);
  await ana.getByLabel("Real dice").uncheck();
  await tapTwice(ana, ana.locator(".asked"));
  await sees(ana, "#last", "Etiquette");
  assert.equal(await count(), before + 1);
});

test("a connection that falls silent is noticed in a few seconds, and a tap made meanwhile is never rolled", async () => {
  const before = await count();
  await ana.route("**/api/**", () => undefined);
  await ana.evaluate(() => globalThis.dispatchEvent(new Event("online")));
  await ana.waitForSelector("#offline");
  await button(ana, "Plain dice").click();
  await button(ana, "d6").click();
  await sees(ana, "dialog .notice", "nothing was sent");
  await ana.unrouteAll({ behavior: "ignoreErrors" });
  await ana.waitForSelector("#offline", { state: "hidden" });
  await button(ana, "d20").click();
  await sees(gm, NEWEST, "d20");
  assert.equal(await count(), before + 1);
});

test("in a crowd, on a tablet, the card is in view and Again stands by its result", async () => {
  await table.command("add Bandit social_defense=5 --npc --count 50");
  await table.command("here bandit");
  await table.command("ana trading vs 'bandit 50' price=20000 --dice 9,7");
  await gm.setViewportSize(TABLET);
  await gm.evaluate(() => globalThis.scrollTo(0, 0));
  await sees(gm, ".waiting", /Trading.*Again/);
  await settled(gm);
  for (const selector of ["#skill", ".waiting"])
    assert.ok((await gm.locator(selector).boundingBox()).y < TABLET.height - 100);
  await button(gm, "Stop").click();
  await sees(gm, NEWEST, "19000");
});

test("earlier entries come once each, and the log is searched", async () => {
  for (let hours = 1; hours <= 70; hours += 1) await table.command(`note Bell ${hours}`);
  await gm.reload();
  await table.command("note The last bell");
  await sees(gm, NEWEST, "The last bell");
  while (await button(gm, "Earlier entries").count()) {
    const shown = (await entries(gm)).at(-2);
    await button(gm, "Earlier entries").dblclick();
    await gm.waitForSelector(`#${shown} + .entry`);
  }
  const last = await count();
  assert.deepEqual(
    await entries(gm),
    Array.from({ length: last }, (_, place) => `e${last - place}`),
  );
  await gm.getByLabel("Search the log").fill("bell 33");
  await sees(gm, "#found", /^[^B]*Bell 33[^B]*$/);
});
