// The bar and the card show one check. The bar's line holds it, and the server works each click into that line.

import { coalesced, complain, find, on, post } from "./common.js";
import { choose, line, remember, write } from "./completions.js";
import { redrawEach } from "./redraw.js";
import { send } from "./sending.js";

const card = find("#card", HTMLElement);
/** @type {unknown[]} The clicks that the line does not hold yet. */
const picks = [];
let refused = "";

export const follow = coalesced(async () => {
  const [typed, taken] = [line.value, picks.length];
  const answer = await post("command", { request: { do: "card", line: typed, picks } });
  if (line.value !== typed) return;
  picks.splice(0, taken);
  if (taken) line.value = answer.line;
  if (picks.length) return;
  redrawEach(answer.pieces);
  choose(-1);
  card.ariaBusy = null;
});

/** Until the card has caught up, it shows no answer. */
function change() {
  card.ariaBusy = "true";
  // An answer, such as a table of odds, is worth reading while the next check is made.
  if (!document.querySelector("#notice .reply")) complain("");
  return follow();
}

/**
 * @param {HTMLElement} control
 * @param {unknown} [value]
 */
function pick(control, value) {
  picks.push({ ...JSON.parse(control.dataset.pick ?? ""), ...(value === undefined ? {} : { value }) });
  return change();
}

line.addEventListener("input", change);
on("click", "button[data-pick]", async (button) => {
  await pick(button);
  if (!card.contains(button) && button.closest(".log")) card.scrollIntoView({ block: "nearest" });
});
on("input", "input[data-pick], select[data-pick]", (element) => {
  const field = /** @type {HTMLInputElement} */ (element);
  return pick(field, field.type === "checkbox" ? field.checked : field.value);
});
on("click", "[data-step]", (button) => {
  const field = find("input", HTMLInputElement, button.parentElement ?? button);
  const number = Number(field.value || field.placeholder) + Number(button.dataset.step);
  if (Number.isNaN(number)) return field.focus();
  field.value = String(number);
  return pick(field, field.value);
});
on("click", "[data-line]", (button) => write(button.dataset.line ?? ""));
on("click", "[data-focus]", (button) => {
  const field = document.getElementById(button.dataset.focus ?? "");
  field?.closest("details")?.setAttribute("open", "");
  field?.focus();
});
// Enter in a field leads to the button, so that the odds are seen before a second one rolls.
on("keydown", "input[data-pick]", async (_, event) => {
  if (/** @type {KeyboardEvent} */ (event).key !== "Enter") return;
  await follow();
  document.getElementById("go")?.focus();
});

/** @param {string} typed A line that has been carried out. Nothing of it goes into the next. */
function putAway(typed) {
  remember(typed);
  refused = "";
  if (line.value === typed && !picks.length) write("");
}

/** @param {string} id That of the button which acts. */
async function submit(id) {
  if (card.ariaBusy) await follow();
  if (card.ariaBusy) throw new Error("the card could not be fetched");
  const [button, typed] = [card.querySelector(`#${id}:enabled`), line.value];
  if (!(button instanceof HTMLElement)) {
    const meant = card.querySelector(".suggestions [data-line]")?.getAttribute("data-line");
    if (meant) return write(meant);
    return /** @type {HTMLElement | null} */ (card.querySelector(".mends :is(input, button)"))?.focus();
  }
  refused = typed;
  const answer = await send({ line: typed, purpose: id === "ask" ? id : undefined }, button, id === "by-hand");
  if (answer) putAway(typed);
  // A tall card was scrolled to reach its button, and the next check begins at the top.
  if (answer && !answer.notice) find("#bar", HTMLElement).scrollIntoView({ block: "nearest" });
}

on("submit", "#bar", () => submit("go"));
on("click", "#go, #ask, #by-hand", (button) => submit(button.id));
document.addEventListener("mended", () => line.value && line.value === refused && putAway(refused));

// A quick typist may have begun before this script came.
if (line.value) change();
