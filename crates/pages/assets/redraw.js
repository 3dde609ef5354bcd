// Brings a piece of page up to date in place, so that the focus, what is being typed and what is unfolded all stay.

import { settling } from "./taps.js";

/** The attributes that the user or a script sets, and that the server knows nothing of. */
const OWN = ["open", "style", "aria-busy", "data-unsaved"];
/** A node with one of these stands for one thing, and is never made into another. */
const KEYS = ["id", "data-key", "data-send", "data-pick"];

/** @param {Node} node */
const keyOf = (node) =>
  [node.nodeName, ...KEYS.map((name) => node instanceof Element && node.getAttribute(name))].join();

/** @param {Element} field Its value as the server last gave it. */
const givenValue = (field) =>
  field instanceof HTMLSelectElement
    ? (field.querySelector("option[selected]") ?? field.querySelector("option"))?.getAttribute("value")
    : `${field.getAttribute("value") ?? ""}`;

/**
 * @param {Node} old
 * @param {Node} fresh
 */
function update(old, fresh) {
  if (!(old instanceof Element && fresh instanceof Element)) {
    if (old.nodeValue !== fresh.nodeValue) old.nodeValue = fresh.nodeValue;
    return;
  }
  if (old.matches("[data-part], [data-kept]")) return;
  const [field, was] = [/** @type {HTMLInputElement} */ (old), givenValue(old)];
  const isTyped = field.type !== "select-one" && old.matches(":focus") && field.value !== was;
  const follows = old.hasAttribute("data-pick") || was !== givenValue(fresh);
  const isTicked =
    old.hasAttribute("checked") === fresh.hasAttribute("checked") ? field.checked : !old.hasAttribute("checked");
  for (const name of new Set([...old.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const value = fresh.getAttribute(name);
    if (OWN.includes(name) || value === old.getAttribute(name)) continue;
    if (value === null) old.removeAttribute(name);
    else old.setAttribute(name, value);
  }
  const now = givenValue(fresh);
  updateChildren(old, fresh);
  if (old.matches("[type=checkbox], [type=radio]")) {
    field.checked = old.matches("[data-pick], [data-seat]") ? field.defaultChecked : isTicked;
  } else if (old.matches("input, select") && follows && !isTyped && !old.hasAttribute("data-unsaved")) {
    if (field.value !== (now ?? field.value)) field.value = now ?? "";
  }
}

/**
 * @param {Element} old
 * @param {ParentNode} fresh
 */
function updateChildren(old, fresh) {
  /** @type {Map<string, Node[]>} */
  const spare = new Map();
  for (const node of old.childNodes) spare.get(keyOf(node))?.push(node) ?? spare.set(keyOf(node), [node]);
  const pairs = [...fresh.childNodes].map((node) => /** @type {const} */ ([spare.get(keyOf(node))?.shift(), node]));
  // What goes is taken out first, so that what stays need not move, which would lose its focus.
  for (const node of [...spare.values()].flat()) old.removeChild(node);
  pairs.forEach(([kept, node], place) => {
    if (kept) update(kept, node);
    if (old.childNodes[place] !== kept || !kept) old.insertBefore(kept ?? node, old.childNodes[place] ?? null);
  });
}

/** @param {string} html */
const parsed = (html) => Object.assign(document.createElement("template"), { innerHTML: html }).content;

/**
 * @param {Element} part
 * @param {string} html Its content.
 */
export const redraw = (part, html) => settling(() => updateChildren(part, parsed(html)));

/** @param {string} html Whole elements, each of which is on the page already under its id. */
export function redrawEach(html) {
  settling(() => {
    for (const fresh of [...parsed(html).children]) update(document.getElementById(fresh.id) ?? fresh, fresh);
    for (const fold of document.querySelectorAll("details[data-wanted]")) fold.setAttribute("open", "");
  });
}
