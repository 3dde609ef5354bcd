// The game master's screen.

import { follow, line, propose, screen } from "./command-bar.js";
import { ask, coalesced, complain, find, on, post, swap } from "./common.js";
import "./import.js";
import { goTo, pageAddress } from "./link.js";
import { listen, send } from "./table.js";

const [picker, log] = [find("#picker", HTMLElement), find("#log", HTMLElement)];
const [links, whole] = [find("#links", HTMLDialogElement), find("#whole", HTMLDetailsElement)];

const firstChip = () => picker.querySelector("[data-part=who]")?.getAttribute("data-pick") ?? "";
/** What clicking has chosen, each as JSON. */
const picked = { who: firstChip(), skill: "", against: "" };
/** The numbers of the characters whose skills are offered, and whose sheet is shown. */
const shown = {
  picker: picker.dataset.character ?? "",
  sheet: picker.dataset.character ?? "",
  table: "",
  campaign: "",
};

/** @param {string} part */
async function fetchPart(part, query = {}) {
  return (await ask(`/part/${part}?${new URLSearchParams(query)}`)).text();
}

function markPicked() {
  for (const [part, choice] of Object.entries(picked)) {
    for (const chip of picker.querySelectorAll(`[data-part=${part}]`))
      chip.ariaPressed = String(chip.getAttribute("data-pick") === choice);
  }
}

/** Each part as it was last fetched, so that one that has not changed is left alone. */
const fetched = new Map();
const refresh = coalesced(async () => {
  for (const [part, character] of Object.entries(shown)) {
    if (part === "campaign" && !whole.open) continue;
    const html = await fetchPart(part, { character });
    if (fetched.get(part) !== html) swap(find(`#${part}`, HTMLElement), html);
    fetched.set(part, html);
  }
  picked.who ||= firstChip();
  markPicked();
  if (line.value) follow();
});

/**
 * @param {keyof typeof picked} part
 * @param {unknown} choice Nothing, or an empty text, takes the choice back.
 */
function pick(part, choice) {
  picked[part] = choice ? JSON.stringify(choice) : "";
  markPicked();
  const [who, skill, against] = Object.values(picked).map((own) => (own ? JSON.parse(own) : ""));
  return who && propose({ do: "check", who, skill, with: { against: against ? [against] : [] } });
}

on("click", "[data-part][data-pick]", (chip) => {
  const [part, choice] = [/** @type {keyof typeof picked} */ (chip.dataset.part), JSON.parse(chip.dataset.pick ?? "")];
  if (part === "who") shown.picker = choice.character ?? shown.picker;
  shown.sheet = choice.character ?? shown.sheet;
  const isTakenBack = part === "against" && picked.against === chip.dataset.pick;
  return Promise.all([pick(part, isTakenBack ? "" : choice), refresh()]);
});
on("change", "#any-skill", (select) => pick("skill", /** @type {HTMLSelectElement} */ (select).value));
on("input", "#against", (input) => pick("against", /** @type {HTMLInputElement} */ (input).value.trim()));

/** @param {HTMLElement} form */
const fieldsOf = (form) => new FormData(/** @type {HTMLFormElement} */ (form));

on("submit", "#add", async (form) => {
  const name = String(fieldsOf(form).get("name"));
  if (!(await send({ request: { do: "add", name, npc: fieldsOf(form).has("npc") } }, false))) return;
  /** @type {HTMLFormElement} */ (form).reset();
  shown.sheet = (await post("command?html", { request: { do: "sheets", who: name } })).show;
  shown.picker ||= shown.sheet;
  await refresh();
});

on("click", "[data-opens]", (button) => find(`#${button.dataset.opens}`, HTMLDialogElement).showModal());

on("change", "#memory", async (select) => {
  const form = find("#remember", HTMLElement);
  form.innerHTML = await fetchPart("remember", { memory: /** @type {HTMLSelectElement} */ (select).value });
  form.scrollIntoView({ block: "nearest" });
});

on("click", "#earlier", async () =>
  log.insertAdjacentHTML("beforeend", await fetchPart("log", { before: log.lastElementChild?.id.slice(1) })),
);

/** @param {string} part */
async function showDialog(part) {
  const dialog = find(`#${part}`, HTMLDialogElement);
  swap(find(":scope > div", HTMLElement, dialog), await fetchPart(part));
  if (!dialog.open) dialog.showModal();
}

on("click", "[data-dialog]", (button) => showDialog(button.dataset.dialog ?? ""));
on("toggle", "#whole", refresh);
screen.bringUp = async ({ help, show }) => {
  if (help) await showDialog("help");
  if (!show) return;
  if (show === "campaign") whole.open = true;
  else shown.sheet = show;
  await refresh();
  (show === "campaign" ? whole : find("#sheet", HTMLElement)).scrollIntoView({ block: "nearest" });
};

on("click", "[data-seat]", async (control) => {
  const change = JSON.parse(control.dataset.seat ?? "");
  // The old link's stream is about to be told to reload, which would lose the new one.
  if (change.do === "renew-own") hangUp();
  const { token } = await post("seats", change);
  if (change.do === "renew-own") goTo(pageAddress("", token));
  else await showDialog("links");
});

/** The newest check shows its steps, and the one before folds away. */
function unfoldNewest() {
  const newest = log.querySelector("details");
  for (const fold of log.querySelectorAll("details.newest")) {
    if (fold !== newest) fold.removeAttribute("open");
    fold.classList.remove("newest");
  }
  newest?.setAttribute("open", "");
  newest?.classList.add("newest");
}

markPicked();
unfoldNewest();
const hangUp = listen(
  () => {
    unfoldNewest();
    refresh();
  },
  { seats: () => links.open && showDialog("links"), trouble: (data) => complain(JSON.parse(data).message) },
);
