// The table's pages: their use by keyboard alone, and axe's checks in light and dark.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";

import { LAPTOP, PHONE, Table, assertAccessible, goesLive, say, sees } from "./support.js";

let table;
before(async () => (table = await Table.open()));
after(() => table.close());

/** Presses Tab until the focus is on what the selector names, and then Enter. */
async function enterOn(page, selector) {
  for (let presses = 0; !(await page.locator(selector).and(page.locator(":focus")).count()); presses += 1) {
    assert.ok(presses < 120, `Tab does not reach ${selector}`);
    await page.keyboard.press("Tab");
  }
  await page.keyboard.press("Enter");
}

test("a new campaign is started, peopled and played by keyboard alone", async () => {
  const gm = await table.page(table.links.game_master, LAPTOP);
  await assertAccessible(gm);
  await Promise.all([goesLive(gm), enterOn(gm, `.main[data-do*='"book":"fluid"']`)]);
  await gm.waitForSelector("#line:focus");
  await gm.keyboard.type("add Zed athletics=3\n");
  await sees(gm, "#roster", "Zed");

  const zed = await table.page(table.links.invitation, PHONE);
  await assertAccessible(zed);
  await Promise.all([goesLive(zed), enterOn(zed, "[data-take=Zed]")]);
  await gm.keyboard.type("ask zed athletics.cli");
  await sees(gm, "#completions", "athletics.climb");
  await gm.keyboard.press("Tab");
  await gm.keyboard.type("vs 10\n");
  await zed.waitForSelector(".asked");
  await enterOn(zed, ".asked");
  await sees(gm, "#log > li", "Zed: Climb");
  await enterOn(gm, "#log > li:first-child button:text-is('Undo')");
  await gm.waitForSelector("#log > li.undone");

  await enterOn(gm, "#title button");
  await gm.selectOption("[data-field=ties]", "succeed");
  await sees(gm, "#log > li", "The setting ties: succeed");
});

test("the screen and a phone pass axe, with each of their dialogs", async () => {
  const gm = await table.gameMaster("Immortal Legacy");
  const sera = await table.player("Sera");
  await sera.getByRole("button", { name: "Deceive" }).click();
  await sera.getByRole("button", { name: /^Roll/ }).click();
  await sees(sera, "#last", "yet to judge");
  for (const line of ["korr scare vs grey --dice 9,2", "wren craft vs 30", "undo", "ask sera bluff vs innkeeper"]) {
    await say(gm, line);
  }
  await gm.fill("#line", "sera bluff vs inn");
  await gm.waitForSelector("#odds b");
  await assertAccessible(gm);
  await gm.click("#time summary");
  await gm.click("#everyone summary");
  await assertAccessible(gm);
  const openers = ["links", "help", "settings", "newcomer", "attitudes", "remember", "note", "memories", "sheet"];
  for (const name of openers) {
    await gm.locator(`[data-open^=${name}]`).first().click();
    await gm.waitForSelector("dialog[open] h2");
    await assertAccessible(gm);
    await gm.keyboard.press("Escape");
  }
  await gm.setViewportSize(PHONE);
  await assertAccessible(gm);

  await assertAccessible(sera);
  for (const name of ["sheet", "dice", "luck", "choices"]) {
    await sera.locator(`[data-open^=${name}]:enabled`).first().click();
    await sera.waitForSelector("dialog[open] h2");
    await assertAccessible(sera);
    await sera.keyboard.press("Escape");
  }
  await sera.getByLabel("Real dice").check();
  await sera.click(".asked");
  await sera.waitForSelector("#keypad[open]");
  await assertAccessible(sera);
  await sera.goto(`${table.origin}/t/none`);
  await assertAccessible(sera);
});
