// Links, tabs and files, in browsers that are less than obliging.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";

import { PHONE, Table, assertAccessible, button, entries, goesLive, newest, say, sees } from "./support.js";

let table;
before(async () => (table = await Table.open()));
after(() => table.close());

test("eight tabs of one browser all stay live", async () => {
  const tabs = [await table.gameMaster("Earthdawn")];
  while (tabs.length < 8) {
    tabs.push(await tabs[0].context().newPage());
    await tabs.at(-1).goto(table.links.game_master);
  }
  await say(tabs.at(-1), "wait 1h");
  await Promise.all(tabs.map((tab) => sees(tab, "#log li", "1 hour later")));
  await tabs[0].context().close();
});

test("with no storage and no newer calls, a player takes a seat and keeps it", async () => {
  const screen = await table.gameMaster("Earthdawn");
  const { invitation } = await (await fetch(`${table.links.game_master}/api/seats`)).json();
  const phone = await table.page("about:blank", PHONE);
  await phone.addInitScript(() => {
    Object.defineProperty(globalThis, "localStorage", {
      get() {
        throw new Error("blocked");
      },
    });
    delete AbortSignal.timeout;
    delete globalThis.BroadcastChannel;
  });
  await phone.goto(invitation);
  await button(phone, "Ana").click();
  await sees(phone, "h1", "Ana");
  const paths = [];
  phone.on("request", (request) => paths.push(new URL(request.url()).pathname, request.headers().referer));
  await Promise.all([goesLive(phone), phone.reload()]);
  await say(screen, "wait 2h");
  await sees(phone, "#log li", "2 hours later");
  assert.doesNotMatch(paths.join(" "), /[0-9a-f]{32}/);
});

test("a tab that missed a change of campaign acts on neither, and then shows the new one", async () => {
  const screen = await table.gameMaster("Earthdawn");
  await screen.route("**/api/events*", () => undefined);
  await Promise.all([goesLive(screen), screen.reload()]);
  const other = await table.gameMaster("Fluid");
  await other.waitForSelector("#log li");
  const log = await entries(other);
  // The silence may have been noticed by now, and then the page would send nothing.
  await button(newest(screen), "Undo").evaluate((undo) => {
    undo.ownerDocument.querySelector("#offline").hidden = true;
    undo.click();
  });
  await sees(screen, "#notice", "another campaign");
  await screen.unroute("**/api/events*");
  await sees(screen, "h1", "Fluid");
  assert.deepEqual(await entries(screen), log);
});

test("an import is shown before it is made, and takes an encoding and a column's field", async () => {
  const screen = await table.gameMaster("Earthdawn", "New campaign");
  await button(screen, "Import a spreadsheet").click();
  const buffer = Buffer.from("Name,Cha,Wits\nLo\xefc,12,14\n", "latin1");
  await screen.setInputFiles("#import [type=file]", { name: "party.csv", mimeType: "text/csv", buffer });
  await screen.getByLabel("Its text was saved as").selectOption("windows-1252");
  await screen.getByLabel("Wits").selectOption("perception");
  await sees(screen, "#import tbody tr", /Loïc.*perception 14/);
  await assertAccessible(screen);
  assert.equal((await entries(screen)).length, 1);
  await button(screen, "Import 1 character").click();
  await sees(screen, "#log li", "New in the party: Loïc");
});

test("a backup and a saved copy are brought back from the Campaigns page", async () => {
  const screen = await table.gameMaster("Immortal");
  const campaigns = () => screen.getByRole("link", { name: "Campaigns" }).click();
  await say(screen, "wait 3h");
  await campaigns();
  await screen.getByText("Save a copy").click();
  const [saved] = await Promise.all([screen.waitForEvent("download"), button(screen, "As JSON").click()]);
  await screen.locator(".card.open summary", { hasText: "backup" }).click();
  await assertAccessible(screen);
  await button(screen.locator(".card.open"), "Restore").click();
  await sees(screen, "#notice", "is back at entry 6");
  await campaigns();
  await saved.saveAs(`${table.folder}/copy.json`);
  await screen.waitForLoadState("networkidle");
  await screen.setInputFiles("#restore", `${table.folder}/copy.json`);
  await sees(screen, "#log li", "3 hours later");
});

test("a campaign is renamed, put away and taken out, and the logo leads there and back", async () => {
  const screen = await table.gameMaster("Fluid");
  await screen.click("#title button");
  await screen.fill("[name='/name']", "The <b>Long</b> Night");
  await button(screen, "Rename").click();
  await sees(screen, "h1", "The <b>Long</b> Night");
  await table.gameMaster("Earthdawn");
  await sees(screen, "h1", "Earthdawn");
  await screen.click(".brand");
  const card = screen.locator(".card", { hasText: "Night" });
  await sees(screen, ".card:has-text('Night')", /Fluid.*Mara, Tomas and Ines.*Last played/);
  assert.equal(await screen.getByRole("heading", { name: ".rollbook", exact: true }).count(), 0);
  await button(card, "Put away").click();
  await screen.getByText("Put away (1)").click();
  await button(card, "Take out").click();
  await button(card, "Put away").waitFor();
  await screen.click(".brand");
  await screen.waitForSelector("#log");
});
