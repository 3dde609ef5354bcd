// The browser app that `tools/build-site` makes, in each browser.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, readdirSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, beforeEach, describe, test } from "node:test";

import { Site, isAwake, isKept } from "./site_support.js";
import {
  BROWSERS,
  NEWEST,
  PHONE,
  ROLLBOOK,
  assertAccessible,
  button,
  choose,
  entries,
  newest,
  say,
  sees,
  select,
} from "./support.js";

const FISHING = "rules/earthdawn/fishing/";

/** Starts a new version of the site, and takes the old one's files away. */
function publish(site) {
  const root = join(site.files, decodeURIComponent(new URL(site.root).pathname));
  const old = readdirSync(join(root, "assets")).find((name) => !name.includes("."));
  renameSync(join(root, "assets", old), join(root, "assets", "newer"));
  const change = (file, edit) =>
    writeFileSync(join(root, file), edit(readFileSync(join(root, file), "utf8").replaceAll(old, "newer")));
  change("table/index.html", (text) => text);
  change("offline.js", (text) => text.replace(/("table\/index.html":)"[^"]*"/, '$1""'));
  return old;
}

const version = (page) => page.locator("script").getAttribute("src");

for (const browser of Object.keys(BROWSERS)) {
  describe(browser, () => {
    let site;
    beforeEach(async () => (site = await Site.open(browser)));
    afterEach(() => site.close());
    const terminal = (...words) => execFileSync(ROLLBOOK, words, { cwd: site.folder, encoding: "utf8" });

    test("a rule can be read before any WebAssembly has come, and shows no odds for other inputs", async () => {
      site.heldBack = ".wasm";
      const page = await site.page(`${FISHING}?rank=9&attribute=6&difficulty=6`);
      await sees(page, ".waking", "Loading");
      await sees(page, "pre.source", "rule fishing");
      assert.ok(await page.isHidden(".chance"));
    });

    test("after one visit it plays offline, and a killed browser has lost nothing", async () => {
      await isKept(await site.awake(""));
      await site.goOffline();
      const index = await site.awake("", PHONE);
      await index.getByRole("searchbox").fill("catch a fish");
      await index.keyboard.press("Enter");
      await isAwake(index, ".rules");
      await index.getByRole("link", { name: "Fishing", exact: true }).click();
      await isAwake(index, "#inputs");
      for (const [name, value] of Object.entries({ rank: "0", attribute: "4", difficulty: "4" }))
        await index.fill(`[name=${name}]`, value);
      await sees(index, ".chance", /^50\.0%/);
      await index.waitForSelector("#inputs:not(.stale-question)");
      const csv = await site.download(index, index.getByRole("link", { name: "CSV" }));
      assert.match(readFileSync(csv, "utf8"), /^rank/i);

      const screen = await site.gameMaster("Earthdawn");
      await select(screen, "#skill", "etiquette");
      await choose(screen, "Grum");
      await screen.click("#go");
      await sees(screen, NEWEST, "Ana: Etiquette vs Grum");
      await say(screen, "note the bridge is out");
      await sees(screen, NEWEST, "the bridge is out");
      const shown = await screen.locator(NEWEST).allInnerTexts();
      await site.kill();
      const again = await site.awake("table/");
      assert.deepEqual(await again.locator(NEWEST).allInnerTexts(), shown);
    });

    test("a campaign goes to the program and comes back", async () => {
      const screen = await site.gameMaster("Immortal");
      await say(screen, "note made in the browser");
      await sees(screen, "#keeping", /entries have no copy/);
      const file = await site.download(screen, button(screen, "Download the campaign"));
      await sees(screen, "#keeping", "All play so far has a copy");
      assert.match(terminal("log", "--campaign", file), /made in the browser/);
      terminal("note", "made in the program", "--campaign", file);

      await screen.getByRole("link", { name: "Campaigns" }).click();
      await isAwake(screen, "#restore");
      writeFileSync(join(site.folder, "cut.rollbook"), readFileSync(file).subarray(0, 20_000));
      await screen.setInputFiles("#restore", join(site.folder, "cut.rollbook"));
      await sees(screen, "#notice", /cut off|damaged/);
      await screen.setInputFiles("#restore", file);
      await isAwake(screen, "#card");
      await sees(screen, NEWEST, "made in the program");
      await screen.locator("[data-open=links]").click();
      await sees(screen, "#dialog", "Get the program");
      if (browser === "Chromium") await assertAccessible(screen);
    });

    test("two tabs play one campaign, and a third changes its rules", async () => {
      const one = await site.gameMaster("Earthdawn");
      await isKept(one);
      const [other, before] = [await site.awake("table/"), (await entries(one)).length];
      const notes = (page, name) =>
        page.evaluate(async (own) => {
          const { post } = await import(new URL("common.js", globalThis.document.querySelector("script").src));
          for (let turn = 0; turn < 10; turn += 1) await post("command", { line: `note ${own} ${turn}` });
        }, name);
      await Promise.all([notes(one, "first"), notes(other, "second")]);
      for (const page of [one, other])
        await page
          .locator(NEWEST)
          .nth(before + 19)
          .waitFor();
      assert.deepEqual(await entries(one), await entries(other));
      await other.close();

      const rule = await site.awake("rules/earthdawn/trading/");
      await button(rule, "Change this for our table").click();
      await rule.fill("#typed", "figure haggling_step = 10");
      await sees(rule, "#trial .summary", /Final price/);
      await button(rule, "Save for our table").click();
      await sees(rule, "h1", "Our Earthdawn");
      await one.bringToFront();
      await sees(one, NEWEST, "A house rule for Trading");
      await one.click("#title button");
      const zip = await site.download(one, button(one, "Download the table's rules"));
      assert.ok(readFileSync(zip).includes("our-earthdawn/"));
      await button(one.locator("#dialog"), "Close").click();
      await button(newest(one), "Undo").press("Enter");
      await sees(one, "#log > li.undone", "A house rule for Trading");
    });

    test("a workbook is imported, a backup takes it back, and another tab follows", async () => {
      const [screen, list] = [await site.gameMaster("Earthdawn"), await site.awake("table/?page=campaigns")];
      const before = await entries(screen);
      await Promise.all([list.waitForEvent("load"), button(list, "Back up now").click()]);
      await screen.bringToFront();
      await button(screen, "+ Someone new").click();
      await screen.locator("#dialog [data-open=import]").click();
      await screen.setInputFiles("#import [type=file]", "tests/campaign/files/party.xlsx");
      await screen.click("#import-preview button");
      await sees(screen, NEWEST, "Imported");

      await list.bringToFront();
      await isAwake(list, ".card.open");
      await list.getByText("1 backup").click();
      await button(list, "Restore").click();
      await isAwake(list, "#card");
      assert.deepEqual(await entries(list), before);
      await screen.bringToFront();
      await screen.locator(NEWEST, { hasText: "Imported" }).waitFor({ state: "detached" });
    });

    test("long odds leave the page and the screen alive, and can be stopped", async () => {
      const screen = await site.gameMaster("Earthdawn");
      const page = await site.awake("rules/immortal/search.long-trail/?rank=4&attribute=3&opponent=3&breaks=1");
      // All in one change, so that the first question is the long one.
      await page.locator("#inputs").evaluate((form) => {
        const long = { breaks: "20", bonus: "-20..20", opponent: "-20..20", attribute: "1..20" };
        for (const [name, value] of Object.entries(long)) form.elements[name].value = value;
        form.dispatchEvent(new Event("input", { bubbles: true }));
      });
      await page.waitForSelector("#working");
      await screen.bringToFront();
      await say(screen, "wait 1h");
      await page.bringToFront();
      for (const [name, value] of Object.entries({ breaks: "1", bonus: "0", opponent: "3", attribute: "3" }))
        await page.fill(`[name=${name}]`, value);
      await button(page, "Stop").click();
      await page.waitForSelector("#inputs:not(.stale-odds, .stale-question) .chance");
    });

    test("a new version waits until no tab has the old one", async () => {
      const screen = await site.gameMaster("Fluid");
      await isKept(screen);
      const old = publish(site);
      await screen.evaluate(async () => void (await (await globalThis.navigator.serviceWorker.ready).update()));
      await screen.evaluate(async () => {
        const own = await globalThis.navigator.serviceWorker.ready;
        while (!own.waiting) await new Promise((rested) => setTimeout(rested, 50));
      });
      const rules = await site.awake("");
      await sees(rules, "main", "A new version is ready");
      assert.match(await version(rules), new RegExp(old));
      await screen.bringToFront();
      await say(screen, "note before the update");
      await site.context.close();
      await site.launch();
      const after = await site.awake("table/");
      assert.match(await version(after), /newer/);
      await sees(after, NEWEST, "before the update");
    });
  });
}

describe("storage", () => {
  let site;
  beforeEach(async () => (site = await Site.open("Chromium")));
  afterEach(() => site.close());

  test("when it is full, the page says so, and the campaign can still be downloaded", async () => {
    const screen = await site.gameMaster("Earthdawn");
    await isKept(screen);
    await sees(screen, "#keeping .not-promised", "has not promised");
    await assertAccessible(screen);
    const devtools = await site.context.newCDPSession(screen);
    await devtools.send("Storage.overrideQuotaForOrigin", { origin: new URL(site.root).origin, quotaSize: 1 });
    await screen.reload();
    await isAwake(screen, "#card");
    await screen.fill("#line", "note too much");
    await screen.click("#go");
    await sees(screen, "#notice", /storage is full/);
    const file = await site.download(screen, button(screen, "Download the campaign"));
    assert.match(execFileSync(ROLLBOOK, ["show", "--campaign", file], { encoding: "utf8" }), /Ana/);
  });

  test("where there is none, the page says so, and odds still work", async () => {
    await site.context.route("**/worker.js", async (route) => {
      const response = await route.fetch();
      await route.fulfill({ response, body: `delete StorageManager.prototype.getDirectory; ${await response.text()}` });
    });
    site.heldBack = "offline.js";
    await sees(await site.awake("table/"), "main", "gives rollbook no storage");
    await sees(await site.awake("dice/?e=2d6>=7"), "#odds", "58.3%");
  });
});
