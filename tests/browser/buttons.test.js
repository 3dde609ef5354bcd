// Buttons and forms send typed requests, so no name can be taken for a command, an option or two words.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";

import { NEWEST, PHONE, Table, assertAccessible, button, choose, newest, say, sees, select } from "./support.js";

let table, gm;
const lineIs = (text) => gm.waitForFunction((text) => globalThis.document.querySelector("#line").value === text, text);
const person = (name) => gm.locator(`#roster li[data-key="${name}"]`);
const close = () => gm.click("#dialog .closing button");

async function openSheet(name) {
  await button(gm.locator("#roster"), `${name}'s sheet`).click();
  await gm.waitForSelector(`.sheet[data-name="${name}"]`);
}

async function judge(against) {
  await newest(gm).getByLabel("Against").fill(against);
  await button(gm, "Judge").click();
}

before(async () => {
  table = await Table.open();
  gm = await table.gameMaster("Earthdawn");
});
after(() => table.close());

test("a roll is judged against the sample's Gate Guard", async () => {
  const ana = await table.player("Ana");
  await ana.getByRole("button", { name: "Conversation 3" }).click();
  await ana.getByRole("button", { name: /^Roll/ }).click();
  await judge("Gate Guard");
  await sees(ana, "#last", /Ana: Conversation vs Gate Guard.*(Success|Failure)/);
  await ana.context().close();
});

test("a note is shown with its character, and comes back with Redo", async () => {
  const bo = await table.player("Bo");
  await openSheet("Bo");
  await button(gm.locator("#dialog"), "+ Note").click();
  await gm.getByLabel("The note").fill("Limps on cold days");
  await gm.getByLabel("Players do not learn of it").uncheck();
  await button(gm, "Keep it").click();
  await sees(bo, "body", /Note on Bo: Limps on cold days/);
  const listed = gm.locator("#in-play").getByText("Limps on cold days");
  await listed.waitFor();
  await button(newest(gm), "Undo").click();
  await listed.waitFor({ state: "detached" });
  await gm.getByRole("button", { name: /^Redo/ }).click();
  await listed.waitFor();
  await bo.context().close();
});

test("a character is renamed to Lady Vell", async () => {
  await openSheet("Ana");
  await gm.getByText("Rename or remove").click();
  await gm.getByLabel("New name").fill("Lady Vell");
  await button(gm, "Rename").click();
  await sees(gm, "#dialog-title", "Lady Vell");
  await close();
  await person("Lady Vell").waitFor();
});

for (const name of ["Old Tom's Boy", "undo", "wait", "Ask", "-x"]) {
  test(`every button works for a character named ${name}`, async () => {
    await button(gm, "+ Someone new").click();
    await gm.fill("[name='/name']", name);
    await gm.getByLabel("One of the party").check();
    await button(gm, "Add").click();
    await gm.waitForSelector(`.sheet[data-name="${name}"]`);
    for (const field of ["perception", "charisma", "fishing"]) {
      await gm.fill(`#field-${field}`, "7");
      await gm.press(`#field-${field}`, "Enter");
      await sees(gm, `#state-${field}`, "Saved");
    }
    await close();

    const player = await table.player(name);
    for (const action of ["#go", "#ask"]) {
      await choose(gm, name);
      await button(gm, "Fishing 7").click();
      await gm.fill("#input-difficulty", "5");
      await gm.click(action);
      await lineIs("");
    }
    await sees(player, "#last", `${name}: Fishing`);
    await player.click(".asked");
    await gm.waitForSelector(".asked-of", { state: "detached" });
    await player.getByText("Untrained skills").click();
    await player.getByRole("button", { name: /^Conversation/ }).click();
    await player.getByLabel("Grum").check();
    await player.getByRole("button", { name: /^Roll/ }).click();
    await sees(gm, NEWEST, `${name}: Conversation vs Grum`);
    await player.context().close();

    await choose(gm, "Lady Vell");
    await select(gm, "#skill", "etiquette");
    await select(gm, "#against", name);
    await gm.click("#go");
    await sees(gm, NEWEST, `Lady Vell: Etiquette vs ${name}`);

    await openSheet(name);
    await button(gm.locator("#dialog"), "+ Condition").click();
    await gm.selectOption("[name=memory]", "knocked_down");
    await button(gm, "Remember").click();
    const memory = gm.locator("#in-play li", { hasText: `${name} is knocked down` });
    await button(memory, "Lift").click();
    await memory.waitFor({ state: "detached" });

    await openSheet(name);
    await gm.getByText("Rename or remove").click();
    await button(gm, "Remove").click();
    await person(name).waitFor({ state: "detached" });
    assert.equal(await gm.textContent("#notice"), "");
  });
}

test("six guards are made from a pasted stat block, and their attitude is changed", async () => {
  await button(gm, "+ Someone new").click();
  await gm.locator("#dialog").getByLabel("How many").fill("6");
  await gm.getByLabel("Or paste a stat block").fill("Sentry\nDEX: 12  PER: 11\nSocial Defense: 8\nCarries a horn");
  await sees(gm, "#newcomer", /Sentry.*social defense 8.*Carries a horn/i);
  await button(gm, "Add").click();
  await sees(gm, "#roster", /Sentry ×6\s*neutral/);
  await button(gm, "Attitudes").click();
  await gm.getByLabel("Sentry 2 toward Lady Vell").selectOption("friendly");
  await close();
  await sees(gm, "#roster", /Sentry ×6\s*mixed/);
});

test("a refusal on the card offers a way forward", async () => {
  await gm.fill("#line", "bo fishing");
  await button(gm, "Give it for this check").click();
  await assertAccessible(gm);
  await gm.keyboard.type("6");
  await gm.click("#go");
  await sees(gm, NEWEST, /Bo: Fishing.*against 6/);
  await lineIs("");

  await say(gm, "remember hunts cyra 9");
  await gm.fill("#line", "cyra hunting vs 5");
  await button(gm, "Allow it").click();
  await gm.click("#go");
  await sees(gm, NEWEST, /Cyra: Hunting.*forced/);
  await lineIs("");
});

test("plain words list the rules that fit, and Enter takes the first", async () => {
  await gm.fill("#line", "lady vell haggles with grum");
  await sees(gm, "#card", /Trading/);
  await gm.press("#line", "Enter");
  await gm.waitForSelector("#input-price");
  await sees(gm, "#card .chosen", "Grum");
  await button(gm, "Clear the check").click();
});

test("a question is answered under the bar, which leaves the log in view", async () => {
  for (const [line, shown] of [
    ["2d1+3", "5"],
    ["odds bo fishing vs 6", "to succeed"],
    ["odds bo fishing difficulty=4..9", "Difficulty"],
    ["log", "Cyra: Hunting"],
    ["luck", "Thrown"],
    ["rules earthdawn", "Fishing"],
  ]) {
    await say(gm, line);
    await sees(gm, "#notice .reply", shown);
    assert.ok((await gm.locator("#log").boundingBox()).y < 720, line);
  }
  await assertAccessible(gm);
  await gm.setViewportSize(PHONE);
  await assertAccessible(gm);
  await button(gm.locator("#notice"), "Close").click();
  assert.equal(await gm.textContent("#notice"), "");
});

test("in Immortal Legacy, In play lifts the ban after a failed check of lore", async () => {
  await gm.context().close();
  gm = await table.gameMaster("Immortal Legacy");
  await say(gm, "wren lore vs 30 --on dragons --dice 2");
  await gm.fill("#line", "wren lore vs 5 --on dragons");
  await gm.waitForSelector("#card .complaint");
  await button(gm.locator("#in-play li", { hasText: "dragons" }), "Lift").click();
  await sees(gm, NEWEST, "Forgotten");
  await say(gm, "wren lore vs 5 --on dragons --dice 9");
  await sees(gm, NEWEST, /Wren: Lore.*against/);
});
