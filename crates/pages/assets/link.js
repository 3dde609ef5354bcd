// The page's link to its seat. Its secret stays after the `#`, which no server or proxy is ever sent.

import { HAS_LINKS, SEAT_PAGE, send } from "./host.js";

const opened = HAS_LINKS && location.pathname.match(/^\/t\/([^/]+)/);
if (opened) history.replaceState(null, "", `/table${location.search}#${opened[1]}`);

/** Empty on a page that needs no link. */
export const token = HAS_LINKS && location.pathname === "/table" ? location.hash.slice(1) : "";

// Another link that is pasted over this one changes only what follows the `#`.
window.addEventListener("hashchange", () => token && location.reload());

/**
 * @param {string} [query] Such as `?page=campaigns`.
 * @param {string} [own] Another link's token.
 */
export const pageAddress = (query = "", own = token) => `${SEAT_PAGE}${query}${own && `#${own}`}`;

/** @param {ParentNode} page Its links to this seat's other pages get the token, which the server leaves out. */
export function seatLinks(page) {
  for (const link of page.querySelectorAll("a"))
    if (link.hasAttribute("data-page")) link.href = pageAddress(link.search);
}

/**
 * Loads a page in place of this one.
 * @param {string} address
 */
export function goTo(address) {
  history.replaceState(null, "", address);
  location.reload();
}

/**
 * Sends a request as this seat, and for the campaign that the page shows.
 * @param {string} path
 * @param {RequestInit} [options]
 */
export async function call(path, options) {
  const [address, campaign] = [new URL(path, location.origin), document.body.dataset.campaign];
  if (campaign) address.searchParams.set("campaign", campaign);
  const response = await send(address, { headers: token ? { authorization: `Bearer ${token}` } : {}, ...options });
  lead = Date.parse(response.headers.get("date") ?? "") - Date.now();
  return response;
}

/** How far the table's clock is ahead of this one's. */
let lead = NaN;

/** The table's time in seconds, or NaN until it is known. */
export const tableTime = () => Math.ceil((Date.now() + lead) / 1000);

/** The name under which the game master's screen keeps its token, for the editor on a rule's page. */
export const GAME_MASTER = "game-master";

/** What this browser keeps between visits. Some keep nothing, and the table works there too. */
export const kept = {
  /** @param {string} name */
  get(name) {
    try {
      return localStorage.getItem(name);
    } catch {
      return null;
    }
  },
  /**
   * @param {string} name
   * @param {string} value
   */
  set(name, value) {
    try {
      localStorage.setItem(name, value);
    } catch {
      // The page's address still holds its link.
    }
  },
};
