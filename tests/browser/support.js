// A real server in a folder of its own, and pages that keep a list of all that went wrong in them.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";

import axe from "axe-core";
import { chromium, firefox } from "playwright-core";

export const ROLLBOOK = process.env.ROLLBOOK ?? fileURLToPath(new URL("../../target/debug/rollbook", import.meta.url));
export const PATIENCE_MS = Number(process.env.PATIENCE_MS ?? 60_000);
export const LAPTOP = { width: 1366, height: 768 };
export const TABLET = { width: 820, height: 1180 };
export const PHONE = { width: 360, height: 740 };

function onPath(...names) {
  const places = (process.env.PATH ?? "").split(delimiter);
  const found = places.flatMap((place) => names.map((name) => join(place, name))).find(existsSync);
  return found ?? assert.fail(`these tests need ${names[0]} on the PATH`);
}

/** With a profile's folder it gives a context that keeps its storage there. */
const launch = (type, options, profile) =>
  profile
    ? type.launchPersistentContext(profile, { ...options, downloadsPath: `${profile}-downloads` })
    : type.launch(options);

export const BROWSERS = {
  Chromium(profile) {
    const args = ["--disable-background-networking", "--disable-component-update", "--disable-quic", "--disable-sync"];
    return launch(chromium, { executablePath: onPath("chromium", "chromium-browser"), args }, profile);
  },
  Firefox(profile) {
    // The panel of downloads would take the keyboard.
    const firefoxUserPrefs = { "browser.download.alwaysOpenPanel": false };
    // This channel drives an ordinary Firefox, and not Playwright's own build.
    const executablePath = onPath("firefox", "firefox-esr");
    return launch(firefox, { channel: "moz-firefox", executablePath, firefoxUserPrefs }, profile);
  },
};

/** Adds to `faults` each script error, and all that the console complains of, such as a breach of the security policy. */
export function keepFaults(page, faults) {
  page.on("pageerror", (fault) => faults.push(fault.message));
  page.on("console", (message) => {
    // The tests bring about refusals and lost connections on purpose.
    const isMeant = /^Failed to load resource: (net::|.* status of (40[013]|429|502) )/.test(message.text());
    if (["error", "warning"].includes(message.type()) && !isMeant) faults.push(message.text());
  });
}

export class Table {
  faults = [];
  folder = mkdtempSync(join(tmpdir(), "rollbook-"));

  static async open({ port = 0, options = [], browser = "Chromium" } = {}) {
    const table = Object.assign(new Table(), { port, options });
    table.browser = await BROWSERS[browser]();
    await table.start();
    return table;
  }

  async start() {
    const options = { cwd: this.folder, stdio: ["ignore", "pipe", "inherit"] };
    this.server = spawn(ROLLBOOK, ["serve", "--json", "--port", String(this.port), ...this.options], options);
    for await (const line of createInterface(this.server.stdout)) {
      this.links = JSON.parse(line);
      this.origin = new URL(this.links.game_master).origin;
      this.port ||= new URL(this.origin).port;
      return;
    }
    assert.fail("the table did not start");
  }

  async stop() {
    if (this.server.kill("SIGKILL")) await once(this.server, "exit");
  }

  async close() {
    await this.browser.close();
    await this.stop();
    rmSync(this.folder, { recursive: true });
    assert.deepEqual(this.faults, []);
  }

  async page(address, viewport) {
    const page = await (await this.browser.newContext({ viewport })).newPage();
    page.setDefaultTimeout(PATIENCE_MS);
    keepFaults(page, this.faults);
    await page.goto(address);
    return page;
  }

  async gameMaster(game, choice = "Sample party") {
    const page = await this.page(`${this.links.game_master}?page=campaigns`, LAPTOP);
    await enter(page, page.locator(".card.game", { hasText: game }).getByRole("button", { name: choice }));
    return page;
  }

  /** Sends a line as the game master's bot would, and gives its reply. */
  async command(line) {
    const response = await fetch(`${this.links.game_master}/api/command`, {
      method: "POST",
      body: JSON.stringify({ line }),
    });
    const reply = await response.json();
    assert.ok(response.ok, `${line}: ${reply.error?.message}`);
    return reply;
  }

  async player(name) {
    const seats = await (await fetch(`${this.links.game_master}/api/seats`)).json();
    const page = await this.page(seats.invitation, PHONE);
    await enter(page, button(page, name));
    return page;
  }
}

/** A page's script has run once it listens to the table. */
export const goesLive = (page) => page.waitForRequest("**/api/events*");

/** Presses a button that leads to a live page. */
async function enter(page, target) {
  await page.waitForLoadState("networkidle");
  await Promise.all([goesLive(page), target.click()]);
}

export const button = (within, name) => within.getByRole("button", { name, exact: true });

/** Waits until the first thing that the selector finds has this text. */
export const sees = (page, selector, text) => page.locator(selector).first().filter({ hasText: text }).waitFor();

/** Sends a line from the command bar, and waits for the bar to empty. */
export async function say(page, line, by = "#go") {
  await page.fill("#line", line);
  await page.click(by);
  await page.waitForFunction(() => !globalThis.document.querySelector("#line").value);
}

/** Waits until the card shows the check that its controls hold. */
export const settled = (page) => page.waitForSelector("#card:not([aria-busy])");

/** Clicks someone in the party or the scene. */
export async function choose(page, name) {
  await page.locator(`#roster li[data-key="${name}"] > .person`).click();
  await settled(page);
}

/** Picks from one of the card's lists, and waits for its odds. */
export async function select(page, list, value) {
  await page.selectOption(list, value);
  await settled(page);
}

/** Presses something that downloads a file, and gives its path in this folder. */
export async function downloaded(page, target, folder) {
  const [file] = await Promise.all([page.waitForEvent("download"), target.click()]);
  await file.saveAs(join(folder, file.suggestedFilename()));
  return join(folder, file.suggestedFilename());
}

export const NEWEST = "#log > li";
export const newest = (page) => page.locator(NEWEST).first();

/** The ids of a page's log, newest first. */
export const entries = (page) => page.locator("#log > li").evaluateAll((items) => items.map((item) => item.id));

/** Checks the page as it stands with axe, in light and dark, and that it needs no sideways scrolling. */
export async function assertAccessible(page) {
  await page.evaluate(axe.source);
  for (const colorScheme of ["light", "dark"]) {
    await page.emulateMedia({ colorScheme });
    const { violations } = await page.evaluate(() =>
      globalThis.axe.run({ preload: false, resultTypes: ["violations"] }),
    );
    const found = violations.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html.slice(0, 150)}`));
    assert.deepEqual(found, [], `${await page.title()}, ${colorScheme}`);
  }
  assert.equal(await page.evaluate(() => globalThis.document.documentElement.scrollWidth), page.viewportSize().width);
}
