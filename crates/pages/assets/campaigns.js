// Starting, opening and restoring campaigns.

import { complain, filled, find, on, post, upload } from "./common.js";
import { goTo, pageAddress } from "./link.js";

let isBusy = false;

/**
 * @param {() => Promise<unknown>} act
 * @param {string} next The query of the page that follows.
 */
async function once(act, next) {
  if (isBusy) return;
  isBusy = true;
  try {
    await act();
  } catch (fault) {
    isBusy = false;
    throw fault;
  }
  goTo(pageAddress(next));
}

/** @param {HTMLElement} control A button or a form. */
const act = (control) =>
  once(() => post("command", filled(control.dataset.do ?? "", control)), control.dataset.next ?? "");

on("click", "button[data-do]", act);
on("submit", "form[data-do]", act);

on("click", "[data-steer]", async (button) => {
  await post("program", JSON.parse(button.dataset.steer ?? ""));
  find("main", HTMLElement).innerHTML =
    "<h1>Rollbook has stopped</h1><p class=lead>Everything is saved. Start it again to go on; this tab can be closed.</p>";
  document.querySelector("nav")?.remove();
});

on("change", "#restore", (input) => {
  const [file] = /** @type {HTMLInputElement} */ (input).files ?? [];
  complain("Restoring it. A long campaign takes a minute.");
  return once(() => upload(file, { beside: "true" }), "");
});

for (const time of document.querySelectorAll("time")) {
  time.textContent = new Date(time.dateTime).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
}
