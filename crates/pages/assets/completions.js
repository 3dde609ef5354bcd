// The command bar's keys: completion and history.

import { find, on } from "./common.js";

export const line = find("#line", HTMLInputElement);
const list = find("#completions", HTMLElement);

/** @type {string[]} */
const sent = [];
/** `recalled` counts back through `sent`. */
const state = { chosen: -1, recalled: 0 };

/** @param {string} text */
export function write(text) {
  line.value = text;
  line.dispatchEvent(new Event("input", { bubbles: true }));
}

/** @param {string} typed */
export const remember = (typed) => sent.unshift(typed);

/** @param {number} place */
export function choose(place) {
  state.chosen = place;
  [...list.children].forEach((option, own) => (option.ariaSelected = String(own === place)));
  list.children[place]?.scrollIntoView({ block: "nearest" });
  line.setAttribute("aria-activedescendant", list.children[place]?.id ?? "");
  line.ariaExpanded = String(list.children.length > 0);
}

function dismiss() {
  list.replaceChildren();
  choose(-1);
}

/** @param {Element} option */
function accept({ textContent: word }) {
  write(`${list.dataset.before}${word}${word?.endsWith("=") ? "" : " "}`);
}

line.addEventListener("input", () => {
  state.recalled = 0;
  dismiss();
});

line.addEventListener("keydown", (event) => {
  const [step, count] = [{ ArrowDown: 1, ArrowUp: -1 }[event.key], list.children.length];
  const isTab = event.key === "Tab" && !event.shiftKey;
  if (step && count && !state.recalled) {
    choose((Math.max(state.chosen, -step) + step + count) % count);
  } else if (step) {
    const recalled = Math.min(Math.max(state.recalled - step, 0), sent.length);
    write(sent[recalled - 1] ?? "");
    state.recalled = recalled;
  } else if (
    count &&
    (state.chosen >= 0 ? isTab || event.key === "Enter" : isTab && line.value !== list.dataset.before)
  ) {
    accept(list.children[Math.max(state.chosen, 0)]);
  } else if (event.key === "Escape") {
    dismiss();
  } else {
    return;
  }
  event.preventDefault();
});

on("mousedown", "#completions li", (option, event) => {
  event.preventDefault();
  accept(option);
});

on("keydown", "body", (_, event) => {
  const isTyping = event.target instanceof Element && event.target.matches("input, select, textarea");
  if (isTyping || /** @type {KeyboardEvent} */ (event).key !== "/") return;
  event.preventDefault();
  line.focus();
});
