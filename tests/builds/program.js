// A program from one of the archives of `tools/build-release`, unpacked in a home of its own.

import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";

import { eventually } from "../eventually.js";

const FOLDER = "target/release-files";
export const ARCHIVES = readdirSync(FOLDER);

/** Wine 8 lacks the library from which Rust takes its randomness. Windows has it. */
const RANDOMNESS = `__declspec(dllimport) unsigned char SystemFunction036(void *, unsigned long);
__declspec(dllexport) int ProcessPrng(void *data, unsigned long long size) { return SystemFunction036(data, size); }`;

export class Program {
  home = mkdtempSync(join(tmpdir(), "rollbook é "));
  #running = [];

  constructor(archive) {
    const [path, isWindows] = [resolve(FOLDER, archive), archive.endsWith(".zip")];
    const python = process.platform === "win32" ? "python" : "python3";
    execFileSync(isWindows ? python : "tar", isWindows ? ["-m", "zipfile", "-e", path, "."] : ["-xf", path], {
      cwd: this.home,
    });
    this.file = join(this.home, archive.replace(/\.(zip|tar\.gz)$/, ""), isWindows ? "rollbook.exe" : "rollbook");
    this.isInWine = isWindows && process.platform !== "win32";
    this.command = this.isInWine ? ["wine", this.file] : [this.file];
    const own = Object.entries(process.env).filter(([name]) => !/^(ROLLBOOK_|XDG_|DISPLAY|WAYLAND_|TERM$)/.test(name));
    const browser = join(this.home, isWindows ? "browser.bat" : "browser.sh");
    const script = isWindows ? "@echo %~1>> opened.txt\r\n" : '#!/bin/sh\necho "$1" >> opened.txt\n';
    writeFileSync(browser, script, { mode: 0o755 });
    this.env = { ...Object.fromEntries(own), HOME: this.home, BROWSER: browser };
    if (this.isInWine) this.#prepareWine();
  }

  #prepareWine() {
    const prefix = join(this.home, "wine");
    mkdirSync(prefix);
    const quiet = { WINEDEBUG: "-all", WINEDLLOVERRIDES: "mscoree,mshtml,winemenubuilder.exe=", LC_ALL: "C.UTF-8" };
    Object.assign(this.env, quiet, { WINEPREFIX: prefix });
    this.env.BROWSER = `Z:${join(this.home, "browser.bat").replaceAll("/", "\\")}`;
    const run = (command, ...words) => execFileSync(command, words, { env: this.env, stdio: "ignore" });
    // A server that stays saves each command a second, and holds none of their pipes open.
    run("wineserver", "--persistent=300");
    run("wineboot", "--init");
    const library = join(prefix, "drive_c/windows/system32/bcryptprimitives.dll");
    if (existsSync(library)) return;
    execFileSync("x86_64-w64-mingw32-gcc", ["-shared", "-o", library, "-xc", "-", "-ladvapi32"], { input: RANDOMNESS });
  }

  run(words, input = "") {
    const options = { cwd: this.home, env: this.env, input, encoding: "utf8", maxBuffer: 1e9 };
    return spawnSync(this.command[0], [...this.command.slice(1), ...words], options);
  }

  /** The answers of `batch`. */
  batch(requests, ...options) {
    const { stdout } = this.run(["batch", ...options], requests.map((own) => JSON.stringify(own)).join("\n"));
    return stdout
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
  }

  /** Starts it with no terminal. `ended` gives its exit status. */
  start(words, env = {}) {
    const options = { cwd: this.home, env: { ...this.env, ...env }, detached: true, stdio: ["pipe", "pipe", "ignore"] };
    const child = spawn(this.command[0], [...this.command.slice(1), ...words], options);
    this.#running.push(child);
    return Object.assign(child, { ended: once(child, "close").then(([status]) => status) });
  }

  /** The nth address that it has had the browser open. */
  opened(nth) {
    const file = join(this.home, "opened.txt");
    return eventually(() => existsSync(file) && readFileSync(file, "utf8").match(/\S+(?=\r?\n)/g)?.[nth]);
  }

  async remove() {
    for (const child of this.#running) child.kill("SIGKILL");
    if (this.isInWine) for (const word of ["--kill", "--wait"]) spawnSync("wineserver", [word], { env: this.env });
    await Promise.all(this.#running.map((child) => child.ended));
    rmSync(this.home, { recursive: true, maxRetries: 5 });
  }
}
