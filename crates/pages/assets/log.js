// Keeps the log live.

import { find, outdateComplaint } from "./common.js";
import { follow } from "./events.js";
import { offline } from "./sending.js";
import { settling } from "./taps.js";

const log = find("#log", HTMLElement);

/**
 * Puts an entry at the top, and strikes out or brings back those that it names.
 * @param {string} html
 */
function addEntry(html) {
  log.insertAdjacentHTML("afterbegin", html);
  for (const [number, isVoid] of JSON.parse(find("li", HTMLElement, log).dataset.voids ?? "[]")) {
    log.querySelector(`#e${number}`)?.classList.toggle("undone", isVoid);
  }
}

/**
 * @param {() => void} refresh Is called whenever the rest of the page may be out of date.
 * @param {Record<string, (data: string) => void>} others
 * @returns {() => void} Hangs up.
 */
export function listen(refresh, others) {
  return follow(Number(log.dataset.last), {
    ...others,
    offline: () => (offline.hidden = false),
    pulse() {
      if (offline.hidden) return;
      offline.hidden = true;
      outdateComplaint();
      refresh();
    },
    entry(html) {
      settling(() => addEntry(html));
      outdateComplaint();
      refresh();
    },
  });
}
