// Answers a page's requests one at a time. The campaigns' files are passed between tabs by a lock.

import init, { Site, needsFiles, refusal, takeFiles } from "./rollbook.js";

/** The files of a tab that was just closed stay held for a moment after its lock is free. */
const HELD_MS = 15_000;
const NO_STORAGE =
  "this browser gives rollbook no storage, so it cannot keep a campaign. A private window has none, nor has an address " +
  "without https. Rules and odds work without it; for a campaign, use an ordinary window or the rollbook program";

const [changes, wants] = [new BroadcastChannel("rollbook changes"), new BroadcastChannel("rollbook wants")];
/** @type {Site} */
let site;
/** @type {((nothing: null) => void) | undefined} */
let unlock;
let [knowsBooks, isHidden] = [false, false];
let queue = init().then(() => {
  site = new Site();
  postMessage({});
});

/** @param {() => Promise<void>} task */
function inTurn(task) {
  queue = queue.then(task);
  queue.catch((fault) => postMessage({ fault: String(fault) }));
}

async function take() {
  if (unlock) return takeFiles();
  if (!(await navigator.storage?.getDirectory?.().catch(() => null))) throw new Error(NO_STORAGE);
  const asking = setInterval(() => wants.postMessage(null), 25);
  /** @type {(nothing: null) => void} */
  const release = await new Promise((held) => navigator.locks.request("rollbook files", () => new Promise(held)));
  clearInterval(asking);
  for (const last = Date.now() + HELD_MS; !unlock;) {
    try {
      await takeFiles();
      unlock = release;
    } catch (fault) {
      if (Date.now() > last || !/NoModificationAllowed|InvalidState/.test(String(fault))) {
        release(null);
        throw fault;
      }
      await new Promise((rested) => setTimeout(rested, 50));
    }
  }
  site.returnToFiles();
}

async function leave() {
  if (!unlock) return;
  site.leaveFiles();
  unlock(null);
  unlock = undefined;
  // The lock is let go between tasks, and long odds may be next.
  await new Promise((rested) => setTimeout(rested));
}

/** @param {{ id: number, method: string, path: string, query: string, body?: string | Blob }} request */
async function answer({ id, method, path, query, body = "" }) {
  const [bytes, isSeated] = [new Uint8Array(await new Blob([body]).arrayBuffer()), needsFiles(path)];
  /** @type {Error | void} */
  const trouble = isSeated || !knowsBooks ? await take().catch((fault) => fault) : undefined;
  knowsBooks = true;
  if (!isSeated) await leave();
  const found = isSeated && trouble ? refusal(path, trouble.message) : site.answer(method, path, query, bytes);
  /** @type {Record<string, string>} */
  const headers = { "content-type": found.mediaType };
  if (found.attachment) headers["content-disposition"] = `attachment; filename=${found.attachment}`;
  postMessage({ id, status: found.status, headers, body: found.body });
  found.free();
  if (isSeated && !trouble && (site.hasChanged() || "content-disposition" in headers)) changes.postMessage(null);
  if (isHidden) await leave();
}

addEventListener("message", ({ data }) => {
  isHidden = data.isHidden;
  inTurn(async () => (data.id ? answer(data) : isHidden ? leave() : undefined));
});
wants.addEventListener("message", () => unlock && inTurn(leave));
changes.addEventListener("message", () => (knowsBooks = false));
