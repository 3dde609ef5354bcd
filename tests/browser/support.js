// A real server in a folder of its own, and Chromium pages that keep a list of all that went wrong in them.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";

import axe from "axe-core";
import { chromium } from "playwright-core";

const ROLLBOOK = process.env.ROLLBOOK ?? fileURLToPath(new URL("../../target/debug/rollbook", import.meta.url));
const PATIENCE_MS = 60_000;
export const LAPTOP = { width: 1366, height: 768 };
export const PHONE = { width: 360, height: 740 };

function chromiumOnPath() {
  const places = (process.env.PATH ?? "").split(delimiter);
  const found = places
    .flatMap((place) => ["chromium", "chromium-browser"].map((name) => join(place, name)))
    .find(existsSync);
  return found ?? assert.fail("these tests need `chromium` on the PATH");
}

export class Table {
  /** Script errors, and all that the console complains of, such as a breach of the content security policy. */
  faults = [];
  folder = mkdtempSync(join(tmpdir(), "rollbook-"));

  static async open({ port = 0, options = [] } = {}) {
    const table = Object.assign(new Table(), { port, options });
    const args = ["--disable-background-networking", "--disable-component-update", "--disable-quic", "--disable-sync"];
    table.browser = await chromium.launch({ executablePath: chromiumOnPath(), args });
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
    page.on("pageerror", (fault) => this.faults.push(fault.message));
    page.on("console", (message) => {
      // The tests bring about refusals and lost connections on purpose.
      const isMeant = /^Failed to load resource: (net::|.* status of (40[013]|502) )/.test(message.text());
      if (["error", "warning"].includes(message.type()) && !isMeant) this.faults.push(message.text());
    });
    await page.goto(address);
    return page;
  }

  async gameMaster(game, choice = "Sample party") {
    const page = await this.page(`${this.links.game_master}?page=campaigns`, LAPTOP);
    await page.locator(".card", { hasText: game }).getByRole("button", { name: choice }).click();
    await page.waitForSelector("#log");
    await page.waitForLoadState();
    return page;
  }

  async player(name) {
    const seats = await (await fetch(`${this.links.game_master}/api/seats`)).json();
    const page = await this.page(seats.invitation, PHONE);
    await button(page, name).click();
    await page.waitForSelector("#own");
    await page.waitForLoadState();
    return page;
  }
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
