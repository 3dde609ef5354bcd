// The static site on a plain file server, under a path of its own, and a browser that keeps its storage between starts.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdirSync, mkdtempSync, readFileSync, readdirSync, rmSync, statSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { extname, join } from "node:path";

import { eventually } from "../eventually.js";
import { BROWSERS, LAPTOP, PATIENCE_MS, button, downloaded, keepFaults } from "./support.js";

const PATH = "/games/our rollbook/";
const TYPES = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};

export class Site {
  faults = [];
  /** Every path that the server has been asked for. */
  asked = [];
  folder = mkdtempSync(join(tmpdir(), "rollbook-"));
  files = join(this.folder, "files");
  /** A request whose path has this in it gets no answer. */
  heldBack = "";
  port = 0;

  static async open(browser) {
    const site = Object.assign(new Site(), { browser });
    cpSync("target/site", join(site.files, PATH), { recursive: true });
    await site.goOnline();
    await site.launch();
    return site;
  }

  async goOnline() {
    this.server = createServer((request, response) => {
      const { pathname, search } = new URL(request.url, "http://localhost");
      const file = join(this.files, decodeURIComponent(pathname), pathname.endsWith("/") ? "index.html" : "");
      const found = statSync(file, { throwIfNoEntry: false });
      this.asked.push(pathname);
      if (this.heldBack && pathname.includes(this.heldBack)) return;
      if (!found) response.writeHead(404).end();
      else if (found.isDirectory()) response.writeHead(301, { location: `${pathname}/${search}` }).end();
      else response.writeHead(200, { "content-type": TYPES[extname(file)] ?? "text/plain" }).end(readFileSync(file));
    }).listen(this.port, "127.0.0.1");
    await once(this.server, "listening");
    this.port = this.server.address().port;
    this.root = new URL(PATH, `http://127.0.0.1:${this.port}`).href;
  }

  async goOffline() {
    this.server.closeAllConnections();
    await new Promise((closed) => this.server.close(closed));
  }

  async launch() {
    this.context = await BROWSERS[this.browser](join(this.folder, "profile"));
  }

  /** Kills the whole browser with no warning, and starts it again. */
  async kill() {
    const closed = once(this.context, "close");
    const all = ["-f", "--", join(this.folder, "profile")];
    assert.equal(spawnSync("pkill", ["-KILL", ...all]).status, 0);
    await closed;
    while (spawnSync("pgrep", all).status === 0);
    await this.launch();
  }

  /** Presses something that downloads a file, and gives its path. Firefox tells its driver of none made by a script. */
  async download(page, target) {
    if (this.browser !== "Firefox") return downloaded(page, target, this.folder);
    const folder = join(this.folder, "profile-downloads");
    mkdirSync(folder, { recursive: true });
    const files = () => readdirSync(folder).map((name) => join(folder, name));
    const before = files();
    await target.click();
    const isWhole = (file) => !before.includes(file) && statSync(file, { throwIfNoEntry: false })?.size;
    return eventually(() => !files().some((file) => file.endsWith(".part")) && files().find(isWhole));
  }

  async close() {
    await this.context.close();
    await this.goOffline();
    rmSync(this.folder, { recursive: true, maxRetries: 5 });
    assert.deepEqual(this.faults, []);
    assert.deepEqual(
      this.asked.filter((path) => !path.startsWith(encodeURI(PATH)) && path !== "/favicon.ico"),
      [],
    );
  }

  async page(path, viewport = LAPTOP) {
    const page = await this.context.newPage();
    page.setDefaultTimeout(PATIENCE_MS);
    keepFaults(page, this.faults);
    await page.setViewportSize(viewport);
    await page.goto(this.root + path);
    return page;
  }

  /** A page once rollbook has drawn it and its script runs. */
  async awake(path, viewport) {
    const page = await this.page(path, viewport);
    await isAwake(page);
    return page;
  }

  async gameMaster(game) {
    const page = await this.awake("table/?page=campaigns");
    await button(page.locator(".card.game", { hasText: game }), "Sample party").click();
    await isAwake(page, "#card");
    return page;
  }
}

export const isAwake = (page, selector = "main") => page.waitForSelector(`html.awake ${selector}`);

/** Waits until the site would work offline. */
export const isKept = (page) => page.waitForFunction(() => globalThis.navigator.serviceWorker.controller);
