// A sheet's fields are saved as they are left, and each says whether it has been.

import { Refusal, complain, find, on, wordsOf } from "./common.js";
import { inTurn } from "./sending.js";

/**
 * @param {HTMLElement} within
 * @param {string} name
 * @param {string} value
 */
function set(within, name, value) {
  const message = JSON.parse(within.closest("[data-set]")?.getAttribute("data-set") ?? "");
  message.request.fields[name] = value;
  return inTurn(message);
}

/**
 * @param {HTMLElement} field
 * @param {"typed" | "saving" | "refused" | undefined} state Nothing once it is saved.
 * @param {string} words
 */
function show(field, state, words) {
  if (state) field.dataset.unsaved = state;
  else delete field.dataset.unsaved;
  find("output", HTMLElement, field.parentElement ?? field).textContent = words;
}

/** @param {HTMLElement} element */
async function save(element) {
  const field = /** @type {HTMLInputElement} */ (element);
  if (!["typed", "refused"].includes(field.dataset.unsaved ?? "")) return;
  const { value } = field;
  show(field, "saving", "Saving…");
  try {
    await set(field, field.dataset.field ?? "", value);
    if (field.value === value) show(field, undefined, "Saved");
  } catch (fault) {
    const drawn =
      fault instanceof Refusal && new DOMParser().parseFromString(fault.notice, "text/html").querySelector("p");
    const words = `Not saved. ${(drawn && drawn.textContent) || wordsOf(fault)}`;
    if (field.value === value) show(field, "refused", words);
    if (!field.closest("dialog[open]")) complain(`${field.labels?.[0]?.textContent}: ${words}`);
  }
}

on("input", "[data-field]", (field) => {
  show(field, "typed", "");
  return field instanceof HTMLSelectElement && save(field);
});
on("focusout", "[data-field]", save);
on("keydown", "[data-field]", (field, event) => /** @type {KeyboardEvent} */ (event).key === "Enter" && save(field));

// What is still unsaved is tried once more, and a refusal then stands on the page.
const dialog = find("#dialog", HTMLDialogElement);
dialog.addEventListener("close", () =>
  dialog.querySelectorAll("[data-unsaved]").forEach((own) => save(/** @type {HTMLElement} */ (own))),
);

on("submit", "form.own-field", async (element) => {
  const form = /** @type {HTMLFormElement} */ (element);
  const given = new FormData(form);
  form.inert = true;
  await set(form, `${given.get("family")}.${given.get("subject")}`, String(given.get("value"))).finally(
    () => (form.inert = false),
  );
  form.reset();
});
