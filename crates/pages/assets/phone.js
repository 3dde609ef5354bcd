// A player's page.

import { ask, coalesced, find, swap } from "./common.js";
import { kept } from "./link.js";
import { listen } from "./table.js";

const [standing, last, hand] = [
  find("#standing", HTMLElement),
  find("#last", HTMLElement),
  find("#hand", HTMLInputElement),
];
const mine = () => find("div", HTMLElement, standing).dataset;

function showLastResult() {
  const entries = [...document.querySelectorAll("#log > li:not(.undone)")];
  const own = entries.find((entry) => JSON.parse(entry.getAttribute("data-by") ?? "[]").includes(mine().name));
  if (own?.id === last.dataset.entry) return;
  const copy = own ? [/** @type {Element} */ (own.cloneNode(true))] : [];
  copy[0]?.removeAttribute("id");
  last.replaceChildren(...copy);
  last.dataset.entry = own?.id ?? "";
}

const fetchSkills = coalesced(async () => swap(find("#own", HTMLElement), await (await ask("/part/own")).text()));

let shown = "";

/** @param {string} html */
function showView(html) {
  if (html === shown) return;
  shown = html;
  const [sheet, wasAsked] = [mine().sheet, standing.querySelector(".asked") !== null];
  swap(standing, html);
  if (mine().sheet !== sheet) fetchSkills();
  find("h1", HTMLElement).textContent = mine().name ?? "";
  if (!wasAsked) standing.querySelector(".asked")?.scrollIntoView({ block: "center" });
}

hand.checked = kept.get("real-dice") === "true";
hand.addEventListener("change", () => kept.set("real-dice", String(hand.checked)));
showLastResult();
listen(showLastResult, { view: showView });
