// Pieces of page that the server draws. Each has its address in `data-part`, and is fetched again while it is in view.

import { Refusal, ask, coalesced, find, notify, on } from "./common.js";
import { redraw } from "./redraw.js";

const [dialog, opened] = [find("#dialog", HTMLDialogElement), find("#opened", HTMLElement)];

/** @param {string} address */
export const fetchPart = async (address) =>
  (await ask(`/part/${address}${address.includes("?") ? "&" : "?"}html`)).text();

/** @type {WeakMap<Element, symbol>} The latest load of each part. The answer to any earlier one is out of date. */
const latest = new WeakMap();

/** @param {HTMLElement} part */
async function load(part) {
  const turn = Symbol();
  latest.set(part, turn);
  const html = await fetchPart(part.dataset.part ?? "").catch((fault) => {
    if (fault instanceof Refusal && fault.notice) return fault.notice;
    throw fault;
  });
  if (latest.get(part) !== turn) return;
  redraw(part, html);
  part.ariaBusy = null;
}

/** @param {ParentNode} within */
const partsIn = (within, selector = "") =>
  /** @type {HTMLElement[]} */ ([...within.querySelectorAll(`[data-part]${selector}`)]).filter(
    (part) => !part.closest("details:not([open]), dialog:not([open]), [hidden]"),
  );

/** Fetches the parts that an entry may have changed. */
export const refresh = coalesced(() => Promise.all(partsIn(document, ":not([data-on])").map(load)));

/** @param {string} event Fetches those, and the parts that follow only this event. */
export const refreshOn = (event) =>
  Promise.allSettled([refresh(), ...partsIn(document, `[data-on=${event}]`).map(load)]);

/** @param {string} address */
export async function open(address) {
  const html = await fetchPart(address);
  latest.delete(opened);
  if (address.split("?")[0] !== opened.dataset.part?.split("?")[0] || !dialog.open) opened.replaceChildren();
  opened.dataset.part = address;
  redraw(opened, html);
  notify("");
  if (!dialog.open) dialog.showModal();
  /** @type {HTMLElement | null} */ (opened.querySelector("[autofocus]"))?.focus();
}

export const close = () => dialog.close();

on("click", "[data-open]", (button) => open(button.dataset.open ?? ""));
on("toggle", "details[open]", (fold) => Promise.all(partsIn(fold).map(load)));

// A form's fields go into the address of the part that it filters.
on("input", "form[data-filters]", (form) => {
  const part = find(`#${form.dataset.filters}`, HTMLElement);
  const [name, query] = (part.dataset.part ?? "").split("?");
  const [address, given] = [new URLSearchParams(query), [...new FormData(/** @type {HTMLFormElement} */ (form))]];
  for (const [field, value] of given) address.set(field, String(value));
  part.dataset.part = `${name}?${address}`;
  part.hidden = part.hasAttribute("data-only-filtered") && given.every(([, value]) => !String(value).trim());
  part.ariaBusy = "true";
  return load(part);
});
on("submit", "form[data-filters]", () => undefined);

on("click", "[data-more]", async (button) => {
  const [item, html] = [button.closest("li"), await fetchPart(button.dataset.more ?? "")];
  // A second press finds its place taken.
  if (item?.isConnected) item.outerHTML = html;
});
