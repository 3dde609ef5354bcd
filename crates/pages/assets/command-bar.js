// The game master's command bar: completion, the odds as one types, and history.

import { coalesced, complain, find, on, post, prose } from "./common.js";
import { send } from "./table.js";

export const line = find("#line", HTMLInputElement);
const [list, preview] = [find("#completions", HTMLElement), find("#preview", HTMLElement)];
const [seen, force, passes, hand] = [
  find("#seen", HTMLSelectElement),
  find("#force", HTMLInputElement),
  find("#passes", HTMLInputElement),
  find("#hand", HTMLInputElement),
];

/** The screen fills this in, to bring up the part of it that an answer names. */
export const screen = { bringUp: async (/** @type {any} */ answer) => answer };

/** The check that clicking has made, and the line that the server wrote for it. */
const clicked = { request: undefined, line: "", written: Promise.resolve() };

/** @type {string[]} */
const sent = [];
/** `kept` is the part of the line that a completion follows; `recalled` counts back through `sent`. */
const state = { kept: "", chosen: -1, recalled: 0, refused: "" };

/** What the bar holds. Until its line is edited, a check that was clicked goes as it was clicked. */
function command() {
  const usually = { ...JSON.parse(seen.value), force: force.checked, wait: passes.checked };
  const isClicked = clicked.request && line.value === clicked.line;
  return isClicked ? { request: clicked.request, usually } : { line: line.value, usually };
}

/** @param {any} request */
export function propose(request) {
  // One at a time, so that the last click is the one that stays.
  clicked.written = clicked.written
    .catch(() => undefined)
    .then(async () => {
      Object.assign(clicked, { request, line: (await post("preview", { request })).line });
      write(clicked.line, false);
    });
  return clicked.written;
}

/** @param {string[]} choices */
function offer(choices) {
  const option = (/** @type {string} */ choice, /** @type {number} */ place) =>
    Object.assign(document.createElement("li"), { id: `choice-${place}`, role: "option", textContent: choice });
  list.replaceChildren(...choices.map(option));
  list.hidden = choices.length === 0;
  line.ariaExpanded = String(!list.hidden);
  choose(-1);
}

/** @param {number} place */
function choose(place) {
  state.chosen = place;
  [...list.children].forEach((option, own) => (option.ariaSelected = String(own === place)));
  list.children[place]?.scrollIntoView({ block: "nearest" });
  line.setAttribute("aria-activedescendant", list.children[place]?.id ?? "");
}

async function look() {
  const typed = line.value;
  const answer = await post("preview", command());
  if (typed !== line.value) return;
  state.kept = answer.kept;
  find("#go", HTMLElement).textContent = !typed.trim() || answer.rolls ? "Roll" : "Enter";
  const begun = typed.slice(answer.kept.length);
  const choices = answer.completions.filter((/** @type {string} */ choice) => choice !== begun);
  offer(document.activeElement === line && typed ? choices : []);
  /** @type {{ title: string, odds: string, seen_by: string, rule?: string, inputs: Record<string, string> }[]} */
  const checks = answer.checks;
  const row = (/** @type {typeof checks[0]} */ check) => {
    const made = prose("p", "");
    made.append(Object.assign(document.createElement("b"), { textContent: check.odds }), ` ${check.title}`);
    if (check.rule) {
      const href = `/rules/${check.rule}?${new URLSearchParams(check.inputs)}`;
      made.append(Object.assign(document.createElement("a"), { href, target: "_blank", textContent: "All the odds" }));
    }
    return made;
  };
  const note = checks[0]?.seen_by ?? (begun && choices.length ? "" : answer.refusal);
  preview.replaceChildren(...checks.map(row), ...(note ? [prose("p", note, "faint")] : []));
}

export const follow = coalesced(look);

/** @param {string} text */
function write(text, focus = true) {
  line.value = text;
  if (focus) line.focus();
  line.dispatchEvent(new Event("input", { bubbles: true }));
}

/** @param {Element | undefined} option */
function accept(option) {
  const word = option?.textContent ?? "";
  write(`${state.kept}${word}${word.endsWith("=") ? "" : " "}`);
}

/** @param {string} typed A line that has been carried out. Its answer stays in view. */
function putAway(typed) {
  sent.unshift(typed);
  [state.recalled, force.checked, passes.checked, state.refused] = [0, false, false, ""];
  if (line.value !== typed) return;
  line.value = "";
  line.focus();
  follow();
}

/** @param {string} [purpose] What to do with a check, in place of rolling it. */
async function submit(purpose) {
  await clicked.written.catch(() => undefined);
  const typed = line.value;
  if (!typed.trim()) return;
  const answer = await send({ ...command(), purpose }, hand.checked && !purpose).catch((refusal) => {
    state.refused = typed;
    throw refusal;
  });
  if (!answer) return;
  putAway(typed);
  await screen.bringUp(answer);
}

line.addEventListener("keydown", (event) => {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  const isTab = event.key === "Tab" && !event.shiftKey;
  if (step && !list.hidden && !state.recalled) {
    choose((Math.max(state.chosen, -step) + step + list.children.length) % list.children.length);
  } else if (step) {
    const recalled = Math.min(Math.max(state.recalled - step, 0), sent.length);
    write(sent[recalled - 1] ?? "");
    state.recalled = recalled;
  } else if (
    !list.hidden &&
    (state.chosen >= 0 ? isTab || event.key === "Enter" : isTab && line.value !== state.kept)
  ) {
    accept(list.children[Math.max(state.chosen, 0)]);
  } else if (event.key === "Escape") {
    offer([]);
  } else {
    return;
  }
  event.preventDefault();
});
line.addEventListener("blur", () => offer([]));
line.addEventListener("input", () => {
  state.recalled = 0;
  offer([]);
  // An answer, such as a table of odds, is worth reading while the next line is typed.
  if (!document.querySelector("#notice .reply")) complain("");
});
document.addEventListener("mended", () => line.value && line.value === state.refused && putAway(line.value));
// Following a link must not take the screen away.
on("click", ".reply a", (link) => link.setAttribute("target", "_blank"));
on("click", ".dismiss", () => {
  complain("");
  line.focus();
});
on("input", "#bar", follow);
on("mousedown", "#completions li", (option, event) => {
  event.preventDefault();
  accept(option);
});
on("submit", "#bar", () => submit());
on("click", "#ask", () => submit("ask"));
on("click", "#train", () => submit("train"));
on("keydown", "body", (_, event) => {
  const isTyping = event.target instanceof HTMLInputElement || event.target instanceof HTMLSelectElement;
  if (isTyping || /** @type {KeyboardEvent} */ (event).key !== "/") return;
  event.preventDefault();
  line.focus();
});
on("click", "[data-line]", (button) => write(button.dataset.line ?? ""));
