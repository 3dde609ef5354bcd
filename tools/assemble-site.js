// Lays out target/site and target/npm around the WebAssembly in target/bound.

import { createHash } from "node:crypto";
import { cpSync, mkdirSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";

import { compile } from "json-schema-to-typescript";

const [BOUND, SITE, NPM, BROWSER] = ["target/bound", "target/site", "target/npm", "crates/browser"];
const MODULE = ["rollbook.js", "rollbook_bg.wasm"];
/** Scripts that only a server's pages run. */
const SERVED_ONLY = ["door.js", "entrance.js", "phone.js", "phone.css"];
/** @type {Record<string, string>} The files that keep their place from one version to the next. */
const FIXED = { "manifest.json": "", "icon-512.png": "assets/", "icon.svg": "assets/" };
/** A static host sends no such header. Only the worker runs WebAssembly, and this does not bind it. */
const POLICY = "default-src 'self'; object-src 'none'; base-uri 'self'; form-action 'self'";

/** @param {string} path */
const text = (path) => readFileSync(path, "utf8");

/**
 * @param {string} path
 * @param {string | Buffer} content
 */
function write(path, content) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
}

/**
 * @param {string} whole
 * @param {string | RegExp} piece It must be there.
 * @param {string} by
 */
function replaced(whole, piece, by) {
  const changed = whole.replace(piece, by);
  if (changed === whole) throw new Error(`${piece} was not found`);
  return changed;
}

/** @type {(folder: string, names?: string[]) => [string, Buffer][]} */
const filesOf = (folder, names = readdirSync(folder)) => names.map((name) => [name, readFileSync(join(folder, name))]);

/**
 * A page as rollbook draws it, made to stand at this path with the assets of one version.
 * @param {string} html
 * @param {string} path
 * @param {string} assets
 */
function standing(html, path, assets) {
  const base = "../".repeat(path.split("/").length - 1) || "./";
  const head = `<meta http-equiv="Content-Security-Policy" content="${POLICY}"><base href="${base}">`;
  const own =
    `<link rel="stylesheet" href="${assets}/site.css"><link rel="manifest" href="manifest.json">` +
    `<link rel="apple-touch-icon" href="assets/icon-512.png"><script type="module" src="${assets}/site.js"></script>`;
  let page = replaced(html, '<html lang="en">', '<html lang="en" class="site">');
  page = replaced(page, '<base href="/">', head);
  page = replaced(page, /(rel="stylesheet" href=")assets/g, `$1${assets}`);
  return replaced(page, /(<script [^>]*><\/script>)?<\/head>/, `${own}</head>`);
}

async function site() {
  const own = filesOf(`${BROWSER}/site`);
  const assets = new Map([...filesOf("crates/pages/assets"), ...own, ...filesOf(BOUND, MODULE)]);
  const digest = [...assets.values()].reduce((all, bytes) => all.update(bytes), createHash("sha256"));
  const version = digest.update(text("tools/assemble-site.js")).digest("hex").slice(0, 12);
  const folder = `assets/${version}`;

  const rollbook = await import(pathToFileURL(join(NPM, "rollbook.js")).href);
  rollbook.initSync({ module: assets.get("rollbook_bg.wasm") });
  const pages = new rollbook.Site();
  /** @param {string} path */
  function page(path) {
    const { status, body } = pages.answer("GET", `/${path}`, "", new Uint8Array());
    if (status !== 200) throw new Error(`${path} could not be drawn`);
    return standing(Buffer.from(body).toString(), path, folder);
  }
  /** @type {{ rules: { id: string }[] }} */
  const { rules } = JSON.parse(new rollbook.Batch().answer('{"line": "rules"}'));
  for (const path of ["", "dice/", ...rules.map(({ id }) => `rules/${id}/`)]) {
    write(join(SITE, path, "index.html"), page(path));
  }

  /** @type {Map<string, string | Buffer>} All that is needed offline. */
  const kept = new Map([["table/index.html", standing(rollbook.shell(), "table/", folder)]]);
  for (const [name, bytes] of assets) {
    const place = FIXED[name] ?? `${folder}/`;
    if (!SERVED_ONLY.includes(name) && name !== "offline.js") kept.set(place + name, bytes);
  }
  for (const [path, content] of kept) write(join(SITE, path), content);
  const hashes = [...kept].map(([path, own]) => [path, `sha256-${createHash("sha256").update(own).digest("base64")}`]);
  const list = JSON.stringify({ version, files: Object.fromEntries(hashes) });
  write(join(SITE, "offline.js"), replaced(text(`${BROWSER}/site/offline.js`), 'JSON.parse("{}")', list));
}

async function npm() {
  cpSync(`${BROWSER}/npm`, NPM, { recursive: true });
  for (const [name, bytes] of filesOf(BOUND, MODULE)) write(join(NPM, name), bytes);
  for (const name of ["LICENSE-APACHE", "LICENSE-MIT", "NOTICE.md"]) cpSync(name, join(NPM, name));
  const version = text("Cargo.toml").match(/^version = "(.*)"/m)?.[1];
  write(
    join(NPM, "package.json"),
    JSON.stringify({ ...JSON.parse(text(join(NPM, "package.json"))), version }, null, 2),
  );
  for (const file of readdirSync("schemas")) {
    const name = file.replace(".json", "");
    const types = await compile({ ...JSON.parse(text(`schemas/${file}`)), title: name }, name, {
      bannerComment: "",
      additionalProperties: false,
    });
    write(join(NPM, "types", `${name}.d.ts`), types);
  }
}

for (const folder of [SITE, NPM]) rmSync(folder, { recursive: true, force: true });
await npm();
await site();
