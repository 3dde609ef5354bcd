// Buttons and forms send typed requests, so no name can be taken for a command, an option or two words.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";

import { PHONE, Table, assertAccessible, button, say, sees } from "./support.js";

let table, gm;
const NEWEST = "#log > li";
const chip = (part, name) => gm.locator(`[data-part=${part}]:text-is("${name}")`);
const lineIs = (text) => gm.waitForFunction((text) => globalThis.document.querySelector("#line").value === text, text);

async function unfold(selector) {
  if (!(await gm.locator(selector).evaluate((fold) => fold.open))) await gm.click(`${selector} > summary`);
}

async function pick(name) {
  await chip("who", name).click();
  await gm.waitForSelector(`form.sheet[data-name="${name}"]`);
}

async function judge(against) {
  await gm.getByRole("combobox", { name: "Against" }).fill(against);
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
  await judge("Gate Guard");
  await sees(ana, "#last", /Ana: Conversation vs Gate Guard.*(Success|Failure)/);
  await ana.context().close();
});

test("a note is shown with its character, and comes back with Redo", async () => {
  const bo = await table.player("Bo");
  await pick("Bo");
  await say(gm, "note Limps on cold days --on bo");
  await sees(bo, "body", /Note on Bo: Limps on cold days/);
  const listed = gm.locator("#sheet").getByText("Limps on cold days");
  await listed.waitFor();
  await gm.locator(NEWEST).first().getByRole("button", { name: "Undo" }).click();
  await listed.waitFor({ state: "detached" });
  await button(gm, "Redo").click();
  await listed.waitFor();
  await bo.context().close();
});

test("a character is renamed to Lady Vell", async () => {
  await pick("Ana");
  await unfold("[data-fold=rename]");
  await gm.getByLabel("New name").fill("Lady Vell");
  await button(gm, "Rename").click();
  await chip("who", "Lady Vell").waitFor();
  await sees(gm, "#sheet h2", "Lady Vell");
});

for (const name of ["Gate Guard", "undo", "wait", "Ask", "-x"]) {
  test(`every button works for a character named ${name}`, async () => {
    if (name === "Gate Guard") {
      await pick(name);
      await button(gm, "Join the party").click();
      await button(gm, "Make an NPC").waitFor();
      await button(gm, "Players' links").click();
      await gm.locator(".seat", { hasText: name }).getByLabel("The invitation may take it").click();
      await gm.locator(".seat", { hasText: name }).getByText("free", { exact: true }).waitFor();
      await gm.keyboard.press("Escape");
    } else {
      await unfold("#adding");
      await gm.fill("#add [name=name]", name);
      await button(gm, "Add").click();
      await pick(name);
    }
    await gm.waitForSelector(`form.sheet[data-name="${name}"]`);
    for (const field of ["perception", "charisma", "fishing"]) {
      await gm.locator(`#sheet [data-field=${field}]`).evaluate((input) => {
        for (let fold = input; (fold = fold.parentElement.closest("details"));) fold.open = true;
      });
      await gm.fill(`#sheet [data-field=${field}]`, "7");
      await gm.press(`#sheet [data-field=${field}]`, "Enter");
      await gm.waitForSelector(`#sheet [data-field=${field}][value="7"]`);
    }

    await gm.click(`[data-pick='"fishing"']`);
    await gm.fill("#against", "5");
    await gm.click("#go");
    await sees(gm, NEWEST, new RegExp(`${name}: Fishing.*against 5`));

    const player = await table.player(name);
    await lineIs("");
    await pick(name);
    await gm.click("#ask");
    await player.click(".asked");
    await sees(player, "#last", `${name}: Fishing`);
    await gm.waitForSelector(".asked-of", { state: "detached" });
    await player.getByText("Untrained skills").click();
    await player.getByRole("button", { name: /^Conversation/ }).click();
    await judge("Grum");
    await sees(gm, NEWEST, `${name}: Conversation vs Grum`);
    await player.context().close();

    await pick("Lady Vell");
    await gm.click(`[data-pick='"etiquette"']`);
    await chip("against", name).click();
    await gm.click("#go");
    await sees(gm, NEWEST, `Lady Vell: Etiquette vs ${name}`);

    await pick(name);
    await unfold("#whole");
    await gm.selectOption("#memory", "knocked_down");
    await gm.locator("#remember").getByLabel("Who").fill(name);
    await button(gm, "Remember").click();
    const memory = gm.locator("#sheet .memories li", { hasText: `${name} is knocked down` });
    await button(memory, "Forget").click();
    await memory.waitFor({ state: "detached" });

    await button(gm, "Remove").click();
    await chip("who", name).waitFor({ state: "detached" });
    assert.equal(await gm.textContent("#notice"), "");
  });
}

test("a refusal offers its mends, and one that repeats the command empties the bar", async () => {
  await gm.fill("#line", "bo fishing");
  await gm.click("#go");
  await gm.fill(".mends input", "6");
  await assertAccessible(gm);
  await gm.press(".mends input", "Enter");
  await sees(gm, NEWEST, /Bo: Fishing.*against 6/);
  await lineIs("");

  await say(gm, "remember hunts cyra 9");
  await gm.fill("#line", "cyra hunting vs 5");
  await gm.click("#go");
  await button(gm, "Allow it").click();
  await sees(gm, NEWEST, /Cyra: Hunting.*forced/);
  await lineIs("");
});

test("a question is answered under the bar, which leaves the log in view", async () => {
  for (const [line, shown] of [
    ["2d1+3", "5"],
    ["odds bo fishing vs 6", "to succeed"],
    ["odds bo fishing difficulty=4..9", "Difficulty"],
    ["log", "Cyra: Hunting"],
    ["luck", "Thrown"],
    ["rules", "Fluid"],
    ["rules earthdawn", "Fishing"],
  ]) {
    await say(gm, line);
    await sees(gm, "#notice .reply", shown);
    assert.ok((await gm.locator(".scroll").boundingBox()).height > 100, line);
  }
  await assertAccessible(gm);
  await gm.setViewportSize(PHONE);
  await assertAccessible(gm);
  await button(gm, "Close").click();
  assert.equal(await gm.textContent("#notice"), "");
});

test("in Immortal Legacy, Forget lifts the ban after a failed check of lore", async () => {
  await gm.context().close();
  gm = await table.gameMaster("Immortal Legacy");
  await say(gm, "wren lore vs 30 --on dragons --dice 2");
  await gm.fill("#line", "wren lore vs 5 --on dragons");
  await gm.click("#go");
  await gm.waitForSelector("#notice .complaint");
  await pick("Wren");
  await button(gm.locator("#sheet .memories li", { hasText: "dragons" }), "Forget").click();
  await sees(gm, NEWEST, "Forgotten");
  await say(gm, "wren lore vs 5 --on dragons --dice 9");
  await sees(gm, NEWEST, /Wren: Lore.*against/);
});
