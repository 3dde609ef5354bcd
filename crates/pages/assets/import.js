// Importing characters: first what the file would make, and then the making.

import { find, on, swap, upload } from "./common.js";

const [form, preview] = [find("#import", HTMLFormElement), find("#import-preview", HTMLElement)];
/** The columns that have been pointed at a field. */
let columns = {};
let asked = 0;

/** @param {Record<string, string>} more */
function send(more) {
  const given = new FormData(form);
  const choices = { npc: String(given.has("npc")), encoding: String(given.get("encoding") ?? "") };
  return upload(/** @type {File} */ (given.get("file")), { ...choices, columns: JSON.stringify(columns), ...more });
}

on("change", "#import", async (_, { target }) => {
  const [changed, turn] = [/** @type {HTMLInputElement} */ (target), ++asked];
  if (changed.type === "file") {
    columns = {};
    preview.replaceChildren();
  }
  if (changed.dataset.heading) columns = { ...columns, [changed.dataset.heading]: changed.value };
  if (!find("[type=file]", HTMLInputElement, form).value) return;
  preview.querySelector("button")?.setAttribute("disabled", "");
  const html = await (await send({ html: "", preview: "true" })).text();
  if (turn === asked) swap(preview, html);
});

on("submit", "#import", async () => {
  const button = preview.querySelector("button");
  if (!button || button.disabled) return;
  button.disabled = true;
  await send({}).finally(() => (button.disabled = false));
  form.reset();
  preview.replaceChildren();
  form.closest("dialog")?.close();
});
