// A rule's page and the dice page: their odds, their questions, bad text, a lost connection, and house rules.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { after, before, test } from "node:test";

import { LAPTOP, PHONE, ROLLBOOK, Table, assertAccessible, button, downloaded, newest, sees } from "./support.js";

let table;
before(async () => (table = await Table.open()));
after(() => table.close());

const open = (path, viewport = LAPTOP) => table.page(`${table.origin}${path}`, viewport);
const answered = (page) => page.waitForSelector("#inputs:not(.stale-odds, .stale-question)");
const terminal = (...words) => execFileSync(ROLLBOOK, words, { cwd: table.folder, encoding: "utf8" });
const field = (page, name) => page.locator(`[name="${name}"]`);
const held = (page) =>
  page.evaluate(() => [...new FormData(globalThis.document.querySelector("#inputs"))].filter(([, value]) => value));

async function give(page, inputs) {
  for (const [name, value] of Object.entries(inputs)) {
    const isList = await field(page, name).evaluate((own) => own.type === "select-one");
    await (isList ? field(page, name).selectOption(value) : field(page, name).fill(value));
    await answered(page);
  }
}

async function turnTo(page, question) {
  await page.locator(".tabs").getByText(question).click();
  await answered(page);
}

const saved = (page, target) => downloaded(page, target, table.folder);

test("a rule is found in plain words, its odds follow its form, and its address gives the same page", async () => {
  const page = await open("/");
  await assertAccessible(page);
  await page.getByRole("searchbox").fill("catch a fish");
  await page.keyboard.press("Enter");
  await page.waitForSelector(".rules a");
  await assertAccessible(page);
  await page.getByRole("link", { name: "Fishing", exact: true }).click();
  await give(page, { rank: "0", attribute: "4", difficulty: "4", "to.rank": "3" });
  await sees(page, ".chance", /^50\.0%/);
  await button(page, "Roll").click();
  await sees(page, "#rolled", "against 4");
  await assertAccessible(page);

  const shared = await table.page(`${page.url()}&fbclid=abc&utm_source=chat`, PHONE);
  await sees(shared, "#left-out", "fbclid");
  assert.deepEqual(await held(shared), await held(page));
  assert.equal(await shared.textContent(".answers"), await page.textContent(".answers"));
  await assertAccessible(shared);
});

test("for every rule, the page's odds are the terminal's for what its form holds", async () => {
  const page = await open("/");
  for (const { id } of JSON.parse(terminal("rules", "--json")).rules) {
    await page.goto(`${table.origin}/rules/${id}`);
    const inputs = (await held(page)).filter(([name]) => !name.includes("."));
    const printed = terminal("odds", id, ...inputs.map((pair) => pair.join("="))).replace(/\s+/g, " ");
    const rows = await page.locator("#odds tr, #odds dl > div").evaluateAll((all) => all.map((row) => row.innerText));
    const [headline] = await page.locator(".chance b").allInnerTexts();
    for (const row of [headline, ...rows].filter((own) => !own.startsWith("Total"))) {
      assert.ok(printed.includes(row.replace(/\s+/g, " ").trim()), `${id}: ${row} is not in ${printed}`);
    }
    const labels = await page.locator("#fields > .field > label").allInnerTexts();
    if (await field(page, "rank").count()) assert.equal(labels[0], "Rank", id);
  }
});

test("what is typed is judged as it is, and a fault is in sight on a phone until it is mended", async () => {
  const page = await open("/rules/fluid/athletics.climb?rank=4&difficulty=10", PHONE);
  for (const [name, typed] of Object.entries({ bonus: "2+1", rank: "1-10" })) {
    await give(page, { [name]: typed });
    await sees(page, "#verdict .complaint", typed);
    const { y, height } = await page.locator("#verdict").boundingBox();
    assert.ok(y > 0 && y + height <= PHONE.height + 1);
    assert.equal(await page.locator(".chance, .shaded").count(), name === "rank" ? 1 : 0);
    await button(page, "Roll").press("Enter");
    await sees(page, "#rolled .complaint", typed);
    await give(page, { [name]: name === "rank" ? "4" : "−2" });
    assert.equal(await page.locator(".complaint:visible").count(), 0);
  }
  await sees(page, ".chance", terminal("odds", "fluid/athletics.climb", "rank=2", "difficulty=10").match(/[\d.]+%/)[0]);
  await page.getByRole("button", { name: /^Easy 5/ }).click();
  await sees(page, ".chance", "95.3%");
  await page.getByRole("link", { name: "Catching Yourself" }).click();
  await sees(page, "h1", "Catching Yourself");
});

test("the form holds what its address spells another way, and a look-up gives its answer", async () => {
  const page = await open("/rules/earthdawn/trading?Rank=1&attribute=7&difficulty=2&selling=True");
  assert.ok(await field(page, "selling").isChecked());
  await page.goto(`${table.origin}/rules/fluid/sneak.hide?opponent=3&Movement=Slow&COVER=Partial`);
  assert.deepEqual((await held(page)).slice(0, 3), [
    ["opponent", "3"],
    ["movement", "slow"],
    ["cover", "partial"],
  ]);
  await page.goto(`${table.origin}/rules/earthdawn/attribute?value=16`);
  await sees(page, "#odds", /Step 7\s*Defense\s*9/);
});

test("while the connection is lost no odds are shown, and they come back by themselves", async () => {
  const page = await open("/rules/earthdawn/check?attribute=6&difficulty=3");
  await page.context().setOffline(true);
  await field(page, "difficulty").fill("20");
  await sees(page, "#lost", "cannot be reached");
  await page.locator(".chance").waitFor({ state: "hidden" });
  await page.locator(".shaded").waitFor({ state: "hidden" });
  await page.context().setOffline(false);
  await answered(page);
  await sees(page, ".chance", /^1\.0+%/);
  assert.ok(await page.isHidden("#lost"));
});

test("a table, a search, a comparison and every total are asked for, and saved", async () => {
  const page = await open("/rules/earthdawn/fishing?rank=4&attribute=6&difficulty=6");
  await give(page, { "table.rows": "attribute", "from.attribute": "5", "to.attribute": "6" });
  assert.equal(await page.locator(".shaded td").count(), 22);
  await sees(page, ".shaded tbody tr:nth-child(2) td:nth-of-type(5)", "83.3%");
  const csv = await saved(page, page.getByRole("link", { name: "Download CSV" }));
  assert.match(readFileSync(csv, "utf8"), /^attribute,rank,chance of success\n5,0,/);
  await give(page, { "to.attribute": "six" });
  await sees(page, "#found .complaint", "six");

  await turnTo(page, "What do I need?");
  await give(page, { "need.target": "80%" });
  await sees(page, ".found", "Rank 4 gives 83.3%");
  await give(page, { "need.input": "difficulty" });
  await sees(page, ".found", /Difficulty \d/);
  await assertAccessible(page);

  await turnTo(page, "Compare");
  await give(page, { "other.rank": "1" });
  await sees(page, ".summary", /rank=4\s*rank=1.*5th percentile/s);
  await give(page, { "compare.with": "earthdawn/hunting" });
  await sees(page, ".summary", "Hunting");
  await assertAccessible(page);
  await give(page, { "compare.with": "dice", "compare.dice": "2d10" });
  await sees(page, ".summary", "2d10");

  await turnTo(page, "Totals");
  await sees(page, ".totals", /Exactly\s*At least\s*At most\s*2\s*1\.7%\s*over 99\.99%\s*1\.7%/);
  assert.match(readFileSync(await saved(page, page.getByRole("link", { name: "SVG" })), "utf8"), /^<svg/);
  await page.setViewportSize(PHONE);
  await assertAccessible(page);
});

test("the dice page compares expressions, and points at a fault in one", async () => {
  const page = await open("/dice", PHONE);
  await page.getByLabel("Expression 3").fill("2d10+");
  await page.waitForSelector("#odds .complaint");
  await page.getByLabel("Expression 3").fill("2d10+1");
  await sees(page, ".summary tbody tr", /Mean total\s*10\.5\s*12\.24\s*12/);
  await button(page, "Roll").click();
  await page.waitForSelector("#rolled .entry:nth-child(3)");
  await assertAccessible(page);
});

test("a rule is changed on its page, undone, and brought into another campaign", async () => {
  const stranger = await open("/rules/earthdawn/trading");
  await button(stranger, "Change this for our table").click();
  await sees(stranger, "#notice", "Only the game master");

  const screen = await table.gameMaster("Earthdawn");
  const [ana, page] = [await table.player("Ana"), await screen.context().newPage()];
  await page.goto(`${table.origin}/rules/earthdawn/trading`);
  await button(page, "Change this for our table").click();
  assert.match(await page.inputValue("#typed"), /^#.*\nfigure haggling_step = 5\n$/);
  await page.fill("#typed", "# <b>Ours</b>\nfigure haggling_step = ten");
  await sees(page, "#marked mark", /^ten$/);
  await sees(page, "#trial .complaint", "Line 2");
  assert.ok(await page.isDisabled("#save"));
  await assertAccessible(page);
  await page.context().setOffline(true);
  await page.fill("#typed", "figure haggling_step = 10");
  await sees(page, "#notice", "cannot be reached");
  await page.context().setOffline(false);
  await sees(page, "#trial .summary", /Before\s*After.*Final price\s*181\.19 on average\s*162\.39/s);
  await page.selectOption("#piece", "rule-trading");
  await sees(page, "#marked", 'rule trading "Trading"');
  await page.selectOption("#piece", "figure-haggling_step");
  await sees(page, "#marked", "haggling_step = 10");
  await button(page, "Save for our table").click();
  await sees(page, "h1", "Our Earthdawn");
  assert.doesNotMatch(page.url(), /#/);
  await turnTo(page, "Compare");
  await sees(page, "#found .summary", /Mean percent\s*18\.81\s*9\.4/);
  await sees(ana, ".skills .tag", "house rule");

  await sees(screen, "#log > li", "A house rule for Trading");
  await screen.click("#title button");
  const zip = await saved(screen, button(screen, "Download the table's rules"));
  await screen.keyboard.press("Escape");
  await button(newest(screen), "Undo").press("Enter");
  await ana.locator(".skills .tag").waitFor({ state: "detached" });

  const other = await table.gameMaster("Earthdawn");
  await other.click("#title button");
  await other.setInputFiles("#bring-file", zip);
  await sees(other, "#log > li", "plays by Our Earthdawn");
  await other.waitForSelector("#dialog", { state: "hidden" });
  await other.click("#title button");
  await other.setInputFiles(
    "#bring-folder",
    new URL("../../examples/house-rules/true-table", import.meta.url).pathname,
  );
  await sees(other, "#log > li", "plays by Earthdawn, corrected");
});
