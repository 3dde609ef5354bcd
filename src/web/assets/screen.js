// The game master's screen.

import { follow, line, ownCommands, write } from "./command-bar.js";
import { ask, base, coalesced, find, on, post, prose, swap } from "./common.js";
import { listen, send } from "./table.js";

const [picker, log] = [find("#picker", HTMLElement), find("#log", HTMLElement)];
const [links, whole] = [find("#links", HTMLDialogElement), find("#whole", HTMLDetailsElement)];

/** The words that clicking has chosen. */
const picked = {
  who: picker.querySelector("[data-part=who]")?.getAttribute("data-word") ?? "",
  skill: "",
  against: "",
};
/** Whose skills are offered, and whose sheet is shown. */
const shown = { picker: picker.dataset.who ?? "", sheet: picker.dataset.who ?? "", table: "", campaign: "" };

/** @param {string} part */
async function fetchPart(part, query = {}) {
  return (await ask(`${base}/part/${part}?${new URLSearchParams(query)}`)).text();
}

function markPicked() {
  for (const [part, word] of Object.entries(picked)) {
    for (const chip of picker.querySelectorAll(`[data-part=${part}]`))
      chip.ariaPressed = String(chip.getAttribute("data-word") === word);
  }
}

/** Each part as it was last fetched, so that one that has not changed is left alone. */
const fetched = new Map();
const refresh = coalesced(async () => {
  for (const [part, who] of Object.entries(shown)) {
    if (part === "campaign" && !whole.open) continue;
    const html = await fetchPart(part, { who });
    if (fetched.get(part) !== html) swap(find(`#${part}`, HTMLElement), html);
    fetched.set(part, html);
  }
  picked.who ||= picker.querySelector("[data-part=who]")?.getAttribute("data-word") ?? "";
  markPicked();
  if (line.value) follow();
});

/**
 * @param {keyof typeof picked} part
 * @param {string} word
 */
function pick(part, word) {
  picked[part] = word;
  const { who, skill, against } = picked;
  write(`${[who, skill, skill && against && `vs ${against}`].filter(Boolean).join(" ")} `, false);
  markPicked();
}

on("click", "[data-part][data-word]", (chip) => {
  const [part, word] = [/** @type {keyof typeof picked} */ (chip.dataset.part), chip.dataset.word ?? ""];
  if (part === "who") shown.picker = chip.dataset.name ?? word;
  shown.sheet = chip.dataset.name ?? shown.sheet;
  pick(part, part === "against" && picked.against === word ? "" : word);
  return refresh();
});
on("change", "#any-skill", (select) => pick("skill", /** @type {HTMLSelectElement} */ (select).value));
on("input", "#against", (input) => pick("against", /** @type {HTMLInputElement} */ (input).value.trim()));

/** @param {HTMLElement} form */
const fieldsOf = (form) => new FormData(/** @type {HTMLFormElement} */ (form));

// With nothing named, a check is judged against its rule's usual number.
on("submit", "form.judge", (form) => {
  const against = String(fieldsOf(form).get("against")).trim();
  return send({ line: `amend ${form.dataset.entry} ${against ? `vs ${against}` : "+0"}` }, false);
});

on("submit", "#add", async (form) => {
  const name = String(fieldsOf(form).get("name"));
  await send({ words: ["add", ...(fieldsOf(form).has("npc") ? ["--npc"] : []), "--", name] }, false);
  shown.picker ||= name;
  /** @type {HTMLFormElement} */ (form).reset();
  shown.sheet = name;
  return refresh();
});

on("submit", "#import", async (form) => {
  const file = /** @type {File} */ (fieldsOf(form).get("file"));
  const query = new URLSearchParams({ name: file.name, npc: String(fieldsOf(form).has("npc")) });
  await ask(`${base}/api/import?${query}`, { method: "POST", body: file });
  /** @type {HTMLFormElement} */ (form).reset();
});

on("submit", "#remember", (form) => {
  const [option] = find("select", HTMLSelectElement, form).selectedOptions;
  write(`remember ${option.value} `);
  find("#notice", HTMLElement).replaceChildren(prose("p", `Go on with ${option.dataset.hint}.`, "faint"));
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
ownCommands.help = ownCommands["?"] = () => showDialog("help");
ownCommands.show = async (who) => {
  if (who) shown.sheet = (await (await ask(`${base}/api/sheet?${new URLSearchParams({ who })}`)).json()).name;
  else whole.open = true;
  await refresh();
  (who ? find("#sheet", HTMLElement) : whole).scrollIntoView({ block: "nearest" });
};

on("click", "[data-seat]", async (control) => {
  const change = JSON.parse(control.dataset.seat ?? "");
  // The old link's stream is about to be told to reload, which would lose the new one.
  if (change.do === "renew-own") hangUp();
  const { token } = await post("seats", change);
  if (change.do === "renew-own") location.replace(`/t/${token}`);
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
  { seats: () => links.open && showDialog("links") },
);
