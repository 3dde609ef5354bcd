// Importing books, and characters: first what their file would make, and then the making.

import { find, on, post, upload } from "./common.js";
import { close } from "./parts.js";
import { redraw } from "./redraw.js";

/** The columns that have been pointed at a field. */
let columns = {};
let asked = 0;

/**
 * @param {HTMLElement} form
 * @param {Record<string, string>} more
 */
function send(form, more) {
  const given = new FormData(/** @type {HTMLFormElement} */ (form));
  const choices = { npc: String(given.has("npc")), encoding: String(given.get("encoding") ?? "") };
  return upload(/** @type {File} */ (given.get("file")), { ...choices, columns: JSON.stringify(columns), ...more });
}

on("change", "#import", async (form, { target }) => {
  const [changed, turn] = [/** @type {HTMLInputElement} */ (target), ++asked];
  const preview = find("#import-preview", HTMLElement);
  if (changed.type === "file") {
    columns = {};
    preview.replaceChildren();
  }
  if (changed.dataset.heading) columns = { ...columns, [changed.dataset.heading]: changed.value };
  if (!find("[type=file]", HTMLInputElement, form).value) return;
  preview.querySelector("button")?.setAttribute("disabled", "");
  const html = await (await send(form, { preview: "true" })).text();
  if (turn === asked) redraw(preview, html);
});

on("submit", "#import", async (form) => {
  const button = form.querySelector("button");
  if (!button || button.disabled) return;
  button.disabled = true;
  await send(form, {}).finally(() => (button.disabled = false));
  close();
});

on("change", "#bring-file, #bring-folder", async (control) => {
  const field = /** @type {HTMLInputElement} */ (control);
  const chosen = [...(field.files ?? [])];
  field.value = "";
  if (!chosen.length) return;
  if (field.webkitdirectory) {
    const rules = chosen.filter((file) => /\.rules/i.test(file.name));
    const files = await Promise.all(rules.map(async (file) => [file.webkitRelativePath, await file.text()]));
    await post("command", { request: { do: "bring-books", files } });
  } else await upload(chosen[0], {});
  close();
});
