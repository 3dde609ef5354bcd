// Keeps a page live. After any break it asks for what came after the last entry that it has.

import { call } from "./link.js";

/** The table sends a pulse every two seconds. */
const SILENCE_MS = 5000;
const RETRY_MS = 1000;
/** A browser opens only six connections to one table, so only its newest few tabs hold one. The others ask each second. */
const LIVE_TABS = 3;

/**
 * @param {ReadableStream<Uint8Array>} body
 * @param {(name: string, data: string, id: string) => void} hear
 */
async function readEvents(body, hear) {
  const [reader, decoder] = [body.getReader(), new TextDecoder()];
  let rest = "";
  for (let read = await reader.read(); !read.done; read = await reader.read()) {
    const blocks = (rest + decoder.decode(read.value, { stream: true })).split("\n\n");
    rest = blocks.pop() ?? "";
    for (const lines of blocks.map((block) => block.split("\n"))) {
      const field = (/** @type {string} */ name) =>
        lines.flatMap((line) => (line.startsWith(`${name}: `) ? [line.slice(name.length + 2)] : [])).join("\n");
      hear(field("event"), field("data"), field("id"));
    }
  }
}

/**
 * @param {number} last The number of the page's last entry.
 * @param {Record<string, (data: string) => void>} handlers One for each kind of event, and `offline`.
 * @returns {() => void} Hangs up.
 */
export function follow(last, handlers) {
  const [tabs, own] = [window.BroadcastChannel && new BroadcastChannel("live"), Math.random()];
  const newerTabs = new Set();
  let [attempt, timer, isOver] = [new AbortController(), 0, false];

  /** @param {number} delay */
  function connectIn(delay, isLost = false) {
    clearTimeout(timer);
    timer = window.setTimeout(() => {
      if (isLost) handlers.offline("");
      connect();
    }, delay);
  }

  async function connect() {
    attempt.abort();
    if (isOver || document.hidden) return;
    const [{ signal }, isLive] = [(attempt = new AbortController()), newerTabs.size < LIVE_TABS];
    connectIn(SILENCE_MS, true);
    const response = await call(`/api/events?html&after=${last}${isLive ? "" : "&once"}`, { signal }).catch(() => null);
    // If the seat is gone, the page itself says so.
    if (response?.status === 401 && !isOver) return location.reload();
    let hasEnded = false;
    if (response?.ok && response.body) {
      const heard = readEvents(response.body, (name, data, id) => {
        if (signal.aborted) return;
        connectIn(SILENCE_MS, true);
        last = Number(id || last);
        if (name === "reload") location.reload();
        handlers[name]?.(data);
      });
      hasEnded = await heard.then(
        () => true,
        () => false,
      );
    }
    if (signal.aborted) return;
    if (isLive || !hasEnded) handlers.offline("");
    connectIn(RETRY_MS);
  }

  function goLive() {
    newerTabs.clear();
    tabs?.postMessage(own);
    connect();
  }

  tabs?.addEventListener("message", ({ data }) => {
    if (!newerTabs.has(data) && newerTabs.add(data).size === LIVE_TABS) connect();
  });
  window.addEventListener("pointerdown", () => newerTabs.size < LIVE_TABS || goLive());
  // A phone that wakes may hold a connection that has long been dead.
  document.addEventListener("visibilitychange", () => (document.hidden ? connect() : goLive()));
  window.addEventListener("online", connect);
  goLive();
  return () => {
    isOver = true;
    attempt.abort();
  };
}
