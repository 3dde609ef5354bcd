// Keeps a page of the static site live: after each change, in any tab, it asks for what came after its last entry.

import { ask, coalesced } from "./common.js";
import { changes } from "./host.js";

/**
 * @param {number} last The number of the page's last entry.
 * @param {Record<string, (data: string) => void>} handlers One for each kind of event.
 * @returns {() => void} Hangs up.
 */
export function follow(last, handlers) {
  const catchUp = coalesced(async () => {
    const news = await (await ask(`/api/events?after=${last}`)).json();
    if (!news) return location.reload();
    for (const [id, html] of news.entries) {
      last = id;
      handlers.entry(html);
    }
    if (last < news.latest) catchUp();
    else if (!news.entries.length) handlers.copied("");
  });
  changes.addEventListener("message", catchUp);
  // A tab that was frozen has heard nothing.
  document.addEventListener("visibilitychange", () => document.hidden || catchUp());
  catchUp();
  return () => changes.removeEventListener("message", catchUp);
}
