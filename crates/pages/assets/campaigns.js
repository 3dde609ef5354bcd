// Starting, opening and restoring campaigns.

import { complain, on, post, upload } from "./common.js";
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

on("click", "[data-do]", (button) =>
  once(() => post("command", JSON.parse(button.dataset.do ?? "")), button.dataset.next ?? ""),
);

on("change", "#restore", (input) => {
  const [file] = /** @type {HTMLInputElement} */ (input).files ?? [];
  complain("restoring it; a long campaign takes a minute");
  return once(() => upload(file, { beside: "true" }), "");
});

for (const time of document.querySelectorAll("time")) {
  time.textContent = new Date(time.dateTime).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
}
