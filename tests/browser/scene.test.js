// One evening of Earthdawn, with a game master and two players. Each test goes on from the one before.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";

import { NEWEST, Table, button, choose, entries, newest, say, sees, select } from "./support.js";

let table, gm, ana, bo;

before(async () => {
  table = await Table.open();
  gm = await table.gameMaster("Earthdawn");
  [ana, bo] = [await table.player("Ana"), await table.player("Bo")];
});
after(() => table.close());

test("the bar gives the odds as one types, and a check reaches every screen without its hidden numbers", async () => {
  await gm.fill("#line", "ana conversation vs grum");
  await sees(gm, "#odds", "% to succeed");
  await say(gm, "ana conversation vs grum --dice 5,4");
  await sees(gm, NEWEST, "9 against 7");
  await sees(ana, "#last", "d10: 5");
  await sees(bo, NEWEST, "Ana: Conversation vs Grum");
  assert.doesNotMatch(await ana.content(), /against 7/);
});

test("a double tap rolls once, and the game master judges the roll", async () => {
  await bo.getByRole("button", { name: "Fishing 4" }).dblclick();
  await sees(bo, "#last", "yet to judge");
  await newest(gm).getByLabel("Against").fill("2");
  await button(gm, "Judge").click();
  await sees(bo, "#last", /Success|Failure/);
  assert.deepEqual(await entries(bo), ["e3", "e2", "e1"]);
  assert.equal(await bo.locator("#e2.undone").count(), 1);
});

test("the party is asked: one taps, one throws real dice that explode, and one is rolled for", async () => {
  await gm.fill("#line", "party fishing vs 6");
  await select(gm, "#seen", { label: "everyone, with your numbers" });
  await gm.click("#ask");
  await sees(bo, ".asked", /Fishing.*d10 \+ d8, \d+/);
  await ana.click(".asked");
  await sees(ana, "#last", "Ana: Fishing");

  await bo.getByLabel("Real dice").check();
  await bo.click(".asked");
  for (const [asked, face] of [
    ["Throw the d10", "10"],
    ["10 explodes!", "2"],
    ["Throw the d8", "3"],
  ]) {
    await sees(bo, "#keypad[open]", asked);
    await button(bo, face).click();
  }
  await sees(bo, "#last .total", "15");
  await bo.getByLabel("Real dice").uncheck();

  await gm.locator(".asked-of", { hasText: "Cyra" }).getByText("Roll for them").click();
  await sees(ana, NEWEST, "Cyra: Fishing");
  assert.equal(await ana.locator(".asked").count(), 0);
});

test("a check is amended and undone, and a secret one shows only when revealed", async () => {
  await say(gm, "bo physician vs 9 --dice 4,4");
  await sees(gm, NEWEST, "Physician");
  await button(newest(gm), "Amend").click();
  await gm.fill("#input-difficulty", "7");
  await sees(gm, "#odds", /With the same dice: Success/);
  await gm.click("#go");
  await sees(bo, "#last", /Physician.*Success/);
  await sees(gm, NEWEST, "amended");
  await button(newest(gm), "Undo").click();
  await sees(bo, "#last", /Physician.*Failure/);

  const before = await entries(bo);
  await say(gm, "bo research vs 5 --secret");
  await sees(gm, NEWEST, "secret");
  await button(newest(gm), "Reveal").click();
  await sees(bo, NEWEST, "Research");
  assert.deepEqual(await entries(bo), [`e${before.length + 1}`, ...before]);
});

test("a player takes a procedure on and stops it", async () => {
  await say(gm, "ana trading vs grum price=200 --dice 9,7");
  await sees(gm, ".waiting", /Again, \d+/);
  await button(ana, "Stop").click();
  await sees(gm, NEWEST, "from 200 to 190");
});

test("a phone that was offline, and every screen after a restart, misses nothing and doubles nothing", async () => {
  const before = (await entries(ana)).length;
  await ana.context().setOffline(true);
  await say(gm, "cyra tracking vs 5");
  await ana.context().setOffline(false);
  await sees(ana, NEWEST, "Cyra: Tracking");

  await table.stop();
  await Promise.all([gm, ana, bo].map((page) => page.waitForSelector("#offline")));
  await table.start();
  await ana.waitForSelector("#offline", { state: "hidden" });
  await ana.getByRole("button", { name: "Etiquette 2" }).click();
  await ana.getByRole("button", { name: /^Roll/ }).click();
  for (const page of [gm, ana, bo]) {
    await sees(page, NEWEST, "Ana: Etiquette");
    await page.waitForSelector("#offline", { state: "hidden" });
    const ids = await entries(page);
    assert.deepEqual(
      ids,
      ids.map((_, place) => `e${ids.length - place}`),
    );
  }
  assert.equal((await entries(ana)).length, before + 2);
});

test("sheets are edited by the game master, and by a player once allowed", async () => {
  await say(gm, "show bo");
  const fishing = gm.locator("[data-name=Bo] [data-field=fishing]");
  await fishing.fill("6");
  await fishing.press("Tab");
  await bo.getByRole("button", { name: "Fishing 6" }).waitFor();

  await gm.keyboard.press("Escape");
  await gm.getByRole("button", { name: /^Players 2/ }).click();
  const reloaded = bo.waitForEvent("load");
  await gm.locator(".seat", { hasText: "Bo" }).getByLabel("May change their sheet").click();
  await reloaded;
  await button(bo, "Sheet").click();
  await bo.fill("[data-field=fishing]", "7");
  await bo.press("[data-field=fishing]", "Tab");
  await sees(gm, NEWEST, /fishing.*7/i);
});

test("the invitation leads a player back to their seat, until it is revoked", async () => {
  await ana.goto(table.links.invitation);
  await sees(ana, "h1", "Ana");
  await gm.locator(".seat", { hasText: "Ana" }).getByText("Revoke").click();
  await sees(ana, "h1", "Not here");
  await button(gm, "Close").click();
});

test("a check is made by clicking, and a skill is trained", async () => {
  await choose(gm, "Cyra");
  await button(gm, "Lock Picking 3").click();
  await gm.fill("#input-difficulty", "8");
  await sees(gm, "#roster", /Ana.*%.*Bo.*%.*Cyra.*%/);
  await gm.click("#go");
  await sees(gm, NEWEST, "Cyra: Lock Picking");
  await gm.waitForSelector("#card .clear", { state: "detached" });
  await choose(gm, "Ana");
  await select(gm, "#skill", "fishing");
  await button(gm, "Raise this skill").click();
  await sees(gm, "#card", /silver.*on day/);
  await button(gm, "Train").click();
  await sees(gm, NEWEST, "Ana: Training");
});

test("the game master's new link takes the place of the old", async () => {
  await gm.getByRole("button", { name: /^Players/ }).click();
  await button(gm, "New link for me").click();
  await gm.waitForURL((address) => address.href !== table.links.game_master);
  await sees(gm, "h1", "Earthdawn");
});
