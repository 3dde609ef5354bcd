// An evening of each game by clicks alone, on a laptop, a tablet and two phones, in each browser.

import assert from "node:assert/strict";
import { after, before, describe, test } from "node:test";

import { BROWSERS, NEWEST, TABLET, Table, button, choose, entries, newest, sees, select, settled } from "./support.js";

const GAMES = [
  {
    game: "Earthdawn",
    party: ["Ana", "Bo"],
    npc: "Grum",
    social: "etiquette",
    plain: "fishing",
    condition: "knocked_down",
  },
  {
    game: "Fluid",
    party: ["Mara", "Tomas"],
    npc: "Inspector",
    social: "bluff",
    plain: "athletics.climb",
    condition: "prone",
  },
  {
    game: "Immortal",
    party: ["Sera", "Korr"],
    npc: "Innkeeper",
    social: "bluff",
    plain: "gymnastics",
    condition: "prone",
  },
];

/** Holds each of a page's commands back for a while. */
const slowDown = (page) =>
  page.route("**/api/command*", async (route) => {
    await new Promise((waited) => setTimeout(waited, 600));
    await route.continue();
  });

async function evening(table, { game, party, npc, social, plain, condition }) {
  const laptop = await table.gameMaster(game);
  const tablet = await table.page(table.links.game_master, TABLET);
  const phones = [await table.player(party[0]), await table.player(party[1])];
  const all = [laptop, tablet, ...phones];
  const allSee = (text) => Promise.all(all.map((page) => sees(page, NEWEST, text)));
  const count = async () => (await entries(laptop)).length;

  // Someone comes into the scene and is spoken to. A double click rolls once.
  await button(laptop, `${npc}: Leave the scene`).click();
  await laptop.click("#everyone summary");
  await button(laptop, `${npc}: Bring here`).click();
  await sees(phones[0], "#standing", new RegExp(`Here: .*${npc}`));
  await select(laptop, "#skill", social);
  await choose(laptop, npc);
  await sees(laptop, "#odds", "% to succeed");
  const before = await count();
  await laptop.dblclick("#go");
  await allSee(new RegExp(`${party[0]}: .* vs ${npc}`));

  // The tablet asks for a roll over a slow connection, and the phone taps twice.
  await Promise.all([tablet, phones[1]].map(slowDown));
  await choose(tablet, party[1]);
  await select(tablet, "#skill", plain);
  await tablet.fill("#input-difficulty", "6");
  await settled(tablet);
  await tablet.dblclick("#ask");
  await phones[1].dblclick(".asked");
  await phones[1].waitForSelector(".asked[aria-busy]");
  await allSee(`${party[1]}: `);
  await Promise.all([tablet, phones[1]].map((page) => page.unrouteAll({ behavior: "wait" })));
  assert.equal(await count(), before + 3);
  assert.equal(await tablet.locator(".asked-of").count(), 0);

  // It is taken back, once, and put back.
  await button(newest(tablet), "Undo").dblclick();
  await laptop.getByRole("button", { name: /^Redo/ }).click();
  await laptop.waitForSelector("#redo button", { state: "detached" });
  assert.equal(await count(), before + 5);

  // A condition shows on the phone until the scene ends.
  await button(laptop, "+ Condition").click();
  await laptop.selectOption("[name=memory]", condition);
  await laptop.fill("[name='/about/0']", party[0]);
  await button(laptop, "Remember").click();
  await sees(phones[0], "#standing", condition.replace("_", " "));
  await button(tablet, "End scene").click();
  await phones[0]
    .locator("#standing")
    .getByText(new RegExp(`Here:|${condition.replace("_", " ")}`))
    .first()
    .waitFor({ state: "detached" });

  // The table goes down. A tap is refused at once, and is not rolled when it comes back.
  const played = await count();
  await table.stop();
  await Promise.all(all.map((page) => page.waitForSelector("#offline")));
  await phones[0].locator("#own button[data-send]:enabled").first().click();
  await sees(phones[0], "#notice", "nothing was sent");
  await table.start();
  await Promise.all(all.map((page) => page.waitForSelector("#offline", { state: "hidden" })));
  await tablet.click("#time summary");
  await button(tablet, "Until morning").click();
  await allSee(/day \d, 0\d:00/);
  assert.equal(await count(), played + 1);
  assert.deepEqual(await entries(tablet), await entries(laptop));
  assert.deepEqual(await entries(phones[0]), await entries(phones[1]));
  await Promise.all(all.map((page) => page.context().close()));
}

for (const browser of Object.keys(BROWSERS)) {
  describe(browser, () => {
    let table;
    before(async () => (table = await Table.open({ browser })));
    after(() => table.close());
    for (const own of GAMES) test(`an evening of ${own.game}`, () => evening(table, own));
  });
}
