// A rule's page and the dice page: the odds follow the form, and the address holds its inputs.

import { ask, coalesced, find, on } from "./common.js";

const form = find("#inputs", HTMLFormElement);
const page = location.pathname;

function query() {
  const given = [...new FormData(form)].map(([name, value]) => [name, String(value)]);
  const filled = given.filter(([, value]) => value.trim());
  // With nothing at all in its address, a page would open on its example.
  return new URLSearchParams(filled.length ? filled : given.slice(0, 1)).toString();
}

/** @param {string} part */
async function show(part, into = part) {
  const target = document.getElementById(into);
  if (target) target.innerHTML = await (await ask(`${page}/${part}?${query()}`)).text();
}

const follow = coalesced(async () => {
  history.replaceState(null, "", `?${query()}`);
  await show("odds");
  await show("heat-map");
});

form.addEventListener("input", (event) => {
  if (event.target instanceof HTMLInputElement && event.target.name === "e") {
    event.target.parentElement?.nextElementSibling?.removeAttribute("hidden");
  }
  follow();
});
on("submit", "#inputs", () => show("roll", "rolled"));
show("heat-map");
