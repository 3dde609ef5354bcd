// Every page of the static site starts here. It stands as plain HTML until rollbook has loaded and drawn it anew.

import { become } from "./become.js";
import { STOPPED, on, save } from "./common.js";
import { call } from "./link.js";

const root = new URL(document.baseURI).pathname;

/** @param {URL | Location | HTMLAnchorElement} address */
const within = ({ pathname, search }) => `/${pathname.slice(root.length).replace(/index\.html$/, "")}${search}`;

/**
 * @param {string} className
 * @param {string} textContent
 */
const paragraph = (className, textContent) =>
  Object.assign(document.createElement("p"), { className, textContent, role: "status" });

/** @param {HTMLElement} body It keeps a search that is being typed. */
function place(body) {
  const [old, fresh] = [document.body, body].map((own) => own.querySelector("input[name=q]"));
  const isTyped = old instanceof HTMLInputElement && old.value !== old.defaultValue;
  document.body.replaceWith(body);
  if (isTyped && fresh instanceof HTMLInputElement) fresh.value = old.value;
  /** @type {HTMLElement | null} */ (body.querySelector("[autofocus]"))?.focus();
}

async function askToKeep() {
  const mark = (/** @type {boolean} */ isKept) => document.documentElement.classList.toggle("unkept", !isKept);
  // Firefox asks its user, who may never answer.
  mark(await navigator.storage.persisted());
  if (document.body.dataset.campaign) mark(await navigator.storage.persist());
}

/** A new version is fetched in the background, and takes over only once no tab has the old one. */
async function keepOffline() {
  const own = await navigator.serviceWorker.register("offline.js", { updateViaCache: "none" });
  if (own.waiting && own.active && !document.body.dataset.campaign) {
    const news = "A new version is ready. It starts once every tab of rollbook has been closed.";
    document.querySelector("main")?.append(paragraph("faint", news));
  }
}

// The form holds the rule's example so far, whatever the address asks, and could not follow a change yet.
const form = document.getElementById("inputs");
if (form) {
  Object.assign(form, { inert: true, hidden: Boolean(location.search) });
  form.before(paragraph("faint waking", "Loading the odds…"));
}
on("click", "a[download]:not([href^=blob])", (link, event) => {
  event.preventDefault();
  return save(within(/** @type {HTMLAnchorElement} */ (link)));
});

const response = await call(within(location));
if (response.status === STOPPED) location.replace(location.pathname);
else if (response.headers.get("content-type")?.startsWith("text/html")) await become(await response.text(), place);
else {
  document.querySelector(".waking")?.remove();
  const refusal = await response.json().catch(() => null);
  document.querySelector("main")?.prepend(paragraph("complaint", refusal?.error.message ?? "There is no such page."));
}
document.documentElement.classList.add("awake");
// Each page works without them, and the Campaigns page says so where there is no storage at all.
await Promise.allSettled([askToKeep(), keepOffline()]);
