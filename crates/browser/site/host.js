// How a page of the static site reaches rollbook: it runs in a worker of the page's own, so that nothing freezes.

/** A folder, which is all that every static host can serve. */
export const SEAT_PAGE = "table/";

export const HAS_LINKS = false;

/** A request that takes longer than this is shown, and can be stopped. */
const LONG_MS = 800;
/** As in `common.js`. */
const STOPPED = 499;

/** @typedef {{ status: number, headers: Record<string, string>, body: Uint8Array<ArrayBuffer> | string }} Answer */

/** @type {Map<number, (answer: Answer) => void>} */
const waiting = new Map();
/** @type {Worker | undefined} */
let worker;
let [asked, timer, isLoaded] = [0, 0, false];

/** It hears of every change to a campaign, from this tab too. */
export const changes = new BroadcastChannel("rollbook changes");

const working = Object.assign(document.createElement("p"), { id: "working", role: "status" });
const stopButton = Object.assign(document.createElement("button"), { type: "button", textContent: "Stop" });
working.append("Working it out… ", stopButton);
stopButton.addEventListener("click", () => {
  end(STOPPED, "Stopped. Change something to ask again.");
  // An entry may have been made just before, which every log must show.
  changes.postMessage(null);
  changes.dispatchEvent(new Event("message"));
});

function showWork() {
  clearTimeout(timer);
  working.remove();
  if (!waiting.size || !isLoaded) return;
  timer = window.setTimeout(() => (document.querySelector("dialog[open]") ?? document.body).append(working), LONG_MS);
}

/**
 * Ends the worker wherever it is. SQLite takes back a write that was under way.
 * @param {number} status
 * @param {string} message For each request that waited.
 */
function end(status, message) {
  worker?.terminate();
  worker = undefined;
  const body = JSON.stringify({ error: { message } });
  for (const answer of waiting.values()) answer({ status, headers: { "content-type": "application/json" }, body });
  waiting.clear();
  showWork();
}

function start() {
  const started = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
  started.addEventListener("message", ({ data }) => {
    if (data.fault) return end(500, `rollbook met a fault (${data.fault}). All that was shown is saved; try again.`);
    isLoaded = true;
    waiting.get(data.id)?.(data);
    waiting.delete(data.id);
    showWork();
  });
  started.addEventListener("error", () => end(500, "rollbook could not be loaded. Check the connection, and reload."));
  return started;
}

/**
 * Nothing can be lost on the way, so a request's own time limit is not heeded.
 * @param {URL} address
 * @param {RequestInit} options
 */
export async function send(address, { method = "GET", body }) {
  const request = { id: ++asked, method, path: address.pathname, query: address.search.slice(1), body };
  /** @type {Answer} */
  const answer = await new Promise((answered) => {
    waiting.set(request.id, answered);
    (worker ??= start()).postMessage({ ...request, isHidden: document.hidden });
    if (waiting.size === 1) showWork();
  });
  return new Response(answer.body, answer);
}

// A tab out of sight may be frozen, and must not have the files then.
document.addEventListener("visibilitychange", () => worker?.postMessage({ isHidden: document.hidden }));
window.addEventListener("pagehide", () => {
  waiting.clear();
  end(STOPPED, "");
});
window.addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
