// The game master's command bar: completion, the odds as one types, and history.

import { ask, base, coalesced, complain, find, on, prose } from "./common.js";
import { send } from "./table.js";

export const line = find("#line", HTMLInputElement);
const [list, preview] = [find("#completions", HTMLElement), find("#preview", HTMLElement)];
const [seen, force, hand] = [
  find("#seen", HTMLSelectElement),
  find("#force", HTMLInputElement),
  find("#hand", HTMLInputElement),
];

/**
 * Commands that only bring up a part of the screen. Each is given the rest of the line.
 * @type {Record<string, (rest: string) => unknown>}
 */
export const ownCommands = {};

/** @type {string[]} */
const sent = [];
/** `kept` is the part of the line that a completion follows; `recalled` counts back through `sent`. */
const state = { kept: "", chosen: -1, recalled: 0, isCheck: false, of: "" };

/** The options under the bar apply to checks, unless the line has its own. */
function withOptions(isCheck = true) {
  const options = [
    !/ --(secret|blind|open|show)/.test(line.value) && seen.value,
    force.checked && !line.value.includes("--force") && "--force",
  ];
  return [line.value.trim(), ...(isCheck ? options : [])].filter(Boolean).join(" ");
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

/** @param {string} text */
async function previewOf(text) {
  // `odds` and `show` are the bar's own. Each stands in for a command with the same words after it.
  const [, own = "", rest] = /^(odds |show )?(.*)/.exec(text) ?? [];
  const standIn = { "odds ": "check ", "show ": "remove " }[own] ?? "";
  const answer = await (await ask(`${base}/api/preview?${new URLSearchParams({ line: standIn + rest })}`)).json();
  return { ...answer, kept: own + answer.kept.slice(standIn.length) };
}

async function look() {
  const typed = line.value;
  const plain = await previewOf(typed);
  const answer = plain.check && withOptions() !== typed.trim() ? await previewOf(withOptions()) : plain;
  if (typed !== line.value) return;
  Object.assign(state, { kept: plain.kept, isCheck: plain.check, of: typed });
  find("#go", HTMLElement).textContent = !typed.trim() || plain.check || plain.checks.length ? "Roll" : "Enter";
  const begun = typed.slice(plain.kept.length);
  const choices = plain.completions.filter((/** @type {string} */ choice) => choice !== begun);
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
export function write(text, focus = true) {
  line.value = text;
  if (focus) line.focus();
  line.dispatchEvent(new Event("input", { bubbles: true }));
}

/** @param {Element | undefined} option */
function accept(option) {
  const word = option?.textContent ?? "";
  write(`${state.kept}${word}${word.endsWith("=") ? "" : " "}`);
}

/** @param {string} prefix */
async function submit(prefix) {
  const typed = line.value;
  const [first, ...rest] = typed.trim().split(/\s+/);
  if (!first || first === "odds") return;
  if (Object.hasOwn(ownCommands, first)) {
    write("");
    await ownCommands[first](rest.join(" ").replace(/^(["'])(.*)\1$/, "$2"));
    return;
  }
  const isCheck = state.of === typed ? state.isCheck : (await previewOf(typed)).check;
  const command = withOptions(isCheck);
  const answer = await send(
    { line: prefix ? prefix + command.replace(/^(check|ask|train) /, "") : command },
    hand.checked && !prefix,
  );
  if (!answer) return;
  sent.unshift(typed);
  [state.recalled, force.checked] = [0, false];
  if (line.value === typed) write("");
  if (answer.roll)
    find("#notice", HTMLElement).replaceChildren(prose("p", answer.roll.explanation.slice(1).join("\n"), "rolled"));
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
  complain("");
});
on("input", "#bar", follow);
on("mousedown", "#completions li", (option, event) => {
  event.preventDefault();
  accept(option);
});
on("submit", "#bar", () => submit(""));
on("click", "#ask", () => submit("ask "));
on("click", "#train", () => submit("train "));
on("keydown", "body", (_, event) => {
  const isTyping = event.target instanceof HTMLInputElement || event.target instanceof HTMLSelectElement;
  if (isTyping || /** @type {KeyboardEvent} */ (event).key !== "/") return;
  event.preventDefault();
  line.focus();
});
on("click", "[data-line]", (button) => write(button.dataset.line ?? ""));
