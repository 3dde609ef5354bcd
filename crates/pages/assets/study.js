// A rule's page and the dice page: the answers follow the form, and the address holds all that it asks.

import { Refusal, STOPPED, ask, coalesced, find, on, wordsOf } from "./common.js";
import { edit } from "./editor.js";
import { redrawEach } from "./redraw.js";

const RETRY_MS = 1500;

const [form, lost, rolled] = [
  find("#inputs", HTMLFormElement),
  find("#lost", HTMLElement),
  find("#rolled", HTMLElement),
];
const page = `/${form.getAttribute("action")}`;
const fields = () => [...new FormData(form)].map(([name, value]) => [name, String(value)]);

function query() {
  // With no input at all in its address, not even an empty one, a page would open on its example.
  const hasInput = fields().some(([name, value]) => value.trim() && !name.includes("."));
  return new URLSearchParams(fields().filter(([, value], place) => value.trim() || !(place || hasInput))).toString();
}

/** Counts the form's changes. An answer that was asked for before the last is to other inputs. */
let changes = 0;

const follow = coalesced(async () => {
  const [asked, turn] = [query(), changes];
  history.replaceState(null, "", `${location.pathname}?${asked}`);
  try {
    for (const part of form.dataset.parts?.split(" ") ?? []) {
      const html = await (await ask(`${page}${part}?${asked}`)).text();
      if (turn !== changes) return;
      redrawEach(html);
      form.classList.remove(`stale-${part}`);
      lost.hidden = true;
    }
    // The answer may have brought other controls.
    if (query() !== asked) history.replaceState(null, "", `${location.pathname}?${query()}`);
  } catch (fault) {
    const isStopped = fault instanceof Refusal && fault.status === STOPPED;
    Object.assign(lost, { hidden: false, textContent: `${wordsOf(fault)}${isStopped ? "" : " Trying again…"}` });
    if (!isStopped) setTimeout(follow, RETRY_MS);
  }
});

function change() {
  changes += 1;
  form.classList.add("stale-odds", "stale-question");
  rolled.replaceChildren();
  document.getElementById("left-out")?.remove();
  return follow();
}

on("input", "#inputs", (_, { target }) => {
  if (target instanceof HTMLInputElement && target.name === "e") {
    target.parentElement?.nextElementSibling?.removeAttribute("hidden");
  }
  return change();
});

on("click", "[data-fill]", (chip) => {
  const field = find("input", HTMLInputElement, chip.closest(".field") ?? chip);
  field.value = chip.ariaPressed === "true" ? "" : (chip.dataset.fill ?? "");
  field.dispatchEvent(new Event("input", { bubbles: true }));
});

on("submit", "#inputs", async () => {
  if (document.activeElement?.closest("#question")) return;
  const turn = changes;
  try {
    const html = await (await ask(`${page}roll?${query()}`)).text();
    if (turn === changes) rolled.innerHTML = html;
  } catch (fault) {
    rolled.replaceChildren(
      Object.assign(document.createElement("p"), { className: "complaint", textContent: wordsOf(fault) }),
    );
  }
});

const text = document.getElementById("text");
if (text) edit(text, () => Object.fromEntries(fields().filter(([name, value]) => value.trim() && !name.includes("."))));

// A quick typist may have begun before this script came.
if ([...form.querySelectorAll("input")].some((own) => own.type === "text" && own.value !== own.defaultValue)) change();
